import { isGlob, nameMatcher, pathMatcher } from '../globs';

const PATHS = [
  'a.csv',
  'a (copy).txt',
  'data/b.csv',
  'data/2026/c.csv',
  'data/acsv'
];

test.each([
  ['*.csv', ['a.csv', 'data/b.csv', 'data/2026/c.csv']],
  ['data/*.csv', ['data/b.csv']],
  ['data/**/*.csv', ['data/b.csv', 'data/2026/c.csv']],
  ['{a,b}.???', ['a.csv', 'data/b.csv']],
  ['a (copy).*', ['a (copy).txt']],
  ['**', PATHS]
])('the paths that %s matches', (glob, expected) =>
  expect(PATHS.filter(pathMatcher(glob))).toEqual(expected)
);

test('in a name, * matches slashes too, and no glob matches nothing', () => {
  expect(nameMatcher(['*:{run,save}*'])('@scope/package:run-all')).toBe(true);
  expect(nameMatcher([])('a')).toBe(false);
});

test('an unclosed glob is refused', () => {
  expect(['a*', 'a[', '{a', ''].map(isGlob)).toEqual([
    true,
    false,
    false,
    false
  ]);
  expect(() => pathMatcher('a[')).toThrow(/not a valid glob/);
});

test.each([
  ['[!a]*.py', 'src/b.py', 'src/a.py'],
  ['[a-c].py', 'b.py', '[a-c].py'],
  ['*.yml', '.github/.ci.yml', 'yml'],
  ['data/**', 'data/a/b', 'data'],
  ['!a', '!a', 'b'],
  ['a|b', 'a|b', 'a'],
  ['*(1', 'a (1', 'a 1'],
  ['{c,d}++', 'c++', 'cc'],
  ['a]', 'a]', 'a'],
  ['{a}.py', 'a.py', '{a}.py'],
  ['{a..c,d}', 'a..c', 'b']
])('%s matches %s and not %s', (glob, yes, no) =>
  expect([yes, no].filter(pathMatcher(glob))).toEqual([yes])
);
