import fc from 'fast-check';

import { keptLines } from '../keptLines';
import { mergeText } from '../mergeText';

/** Merges texts that are written with one letter for each line. */
function merged(...texts: [string, string, string]): string | undefined {
  const [base, ours, theirs] = texts.map(text => [...text].join('\n'));
  return mergeText(base, ours, theirs)?.replaceAll('\n', '');
}

test.each([
  ['changes to neighbouring lines', 'abc', 'AbC', 'aBc', 'ABC'],
  ['a removal beside a change', 'abc', 'ac', 'Abc', 'Ac'],
  ['an addition beside a change', 'ab', 'axb', 'aB', 'axB'],
  ['the same change on both sides', 'abc', 'xbc', 'xbC', 'xbC'],
  ['one of two like blocks', 'pgpg', 'wxyzpgpg', 'pgpn', 'wxyzpgpn'],
  ['two changes to one line', 'abc', 'axc', 'ayc', undefined],
  ['two additions in one place', 'ab', 'axb', 'ayb', undefined],
  ['an addition among removed lines', 'abcd', 'ad', 'abxcd', undefined],
  ['a change to a block that was doubled', 'pg', 'pgpg', 'pn', undefined],
  ['a change to a line that may be gone', 'xaay', 'xay', 'xaby', undefined],
  ['an addition that may be there already', 'ab', 'Axb', 'axb', undefined]
])('%s', (_, base, ours, theirs, expected) => {
  expect(merged(base, ours, theirs)).toBe(expected);
  expect(merged(base, theirs, ours)).toBe(expected);
});

/** Every way to pair equal lines in order, by brute force. */
function pairings(a: string[], b: string[], i = 0, from = 0): string[][] {
  if (i === a.length) {
    return [[]];
  }
  const paired = b.flatMap((line, j) =>
    j >= from && line === a[i]
      ? pairings(a, b, i + 1, j + 1).map(rest => [`${i},${j}`, ...rest])
      : []
  );
  return [...paired, ...pairings(a, b, i + 1, from)];
}

test('a line counts as kept only if every shortest diff keeps it', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 9 });
  fc.assert(
    fc.property(lines, lines, (a, b) => {
      const all = pairings(a, b);
      const most = Math.max(...all.map(pairs => pairs.length));
      const best = all.filter(pairs => pairs.length === most);
      expect(keptLines(a, b)!.map(String)).toEqual(
        best[0].filter(pair => best.every(pairs => pairs.includes(pair)))
      );
    }),
    { seed: 10, numRuns: 2000 }
  );
});

describe('100,000 lines', () => {
  const text = (line: (i: number) => unknown): string =>
    Array.from({ length: 100_000 }, (_, i) => line(i)).join('\n');

  test('merge when they have few changes, though lines repeat', () => {
    const [base, ours, theirs, both] = [
      [],
      [1, 99_999],
      [3],
      [1, 3, 99_999]
    ].map((changed: number[]) =>
      text(i => (i % 2 ? `${i}${changed.includes(i) ? '!' : ''}` : ''))
    );
    expect(mergeText(base, ours, theirs) === both).toBe(true);
  });

  test('are given up on when they have many', () => {
    const base = text(i => i % 2);
    const ours = text(i => i % 3);
    expect(mergeText(base, ours, `${base}\nx`)).toBeUndefined();
  });
});
