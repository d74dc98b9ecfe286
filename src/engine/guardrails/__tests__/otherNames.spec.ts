import { ToolError } from '../../core/errors';
import { pairedPaths } from '../jupytext';
import { OtherNames } from '../otherNames';

const HIDDEN = { jupyter_webmcp: { access: 'none' } };
const BLOCKED = { code: 'BLOCKED' };

const notebook = (metadata: object, cell: object = {}) =>
  JSON.stringify({ cells: [{ source: 'x', metadata: cell }], metadata });
const header = (formats: string) =>
  `# ---\n# jupyter:\n#   jupytext:\n#     formats: ${formats}\n# ---\n\nx\n`;

/** Files in memory. Its jupytext knows no pair but those in `served`. */
function setUp(
  files: Record<string, string>,
  { jupytext = true, open = [] as string[], served = {} as any } = {}
) {
  const requests: string[] = [];
  const missing = () => new ToolError('NOT_FOUND', '');
  const statOf = (path: string) => ({
    type: jupytext && /\.(py|md)$/.test(path) ? 'notebook' : 'file',
    size: files[path].length
  });
  const list = (folder: string) =>
    Object.keys(files)
      .filter(path => !folder || path.startsWith(`${folder}/`))
      .map(path => {
        const [name, below] = path
          .slice((folder && folder.length + 1) || 0)
          .split('/');
        const type = below ? 'directory' : 'file';
        return { name, type, path: folder ? `${folder}/${name}` : name };
      });
  const names = new OtherNames({
    mayHaveJupytext: jupytext,
    isRestricted: async path => open.includes(path),
    storage: {
      async get(path, { type }) {
        requests.push(`${type} ${path}`);
        if (served[path] instanceof Error) {
          throw served[path];
        }
        return {
          content: type === 'directory' ? list(path) : (served[path] ?? {})
        };
      },
      async find(path) {
        requests.push(`find ${path}`);
        return path in files ? statOf(path) : undefined;
      },
      async readText(path) {
        requests.push(`read ${path}`);
        return files[path] ?? Promise.reject(missing());
      }
    }
  });
  const read = (path: string) =>
    names.assertText(path, files[path], statOf(path));
  return { names, read, requests };
}

test.each([
  ['a.py', 'ipynb,py:percent', ['a.ipynb']],
  ['a.ipynb', 'ipynb,py,myst', ['a.py', 'a.md']],
  ['d/a.pct.py', 'notebook,.pct.py:percent', ['d/a.ipynb']],
  ['a.R', 'ipynb,auto:light', ['a.ipynb']],
  ['p/src/x/a.py', 'nb///ipynb,src///py', ['p/nb/x/a.ipynb']],
  ['p/src/a.py', 'nb//ipynb,src//py', ['p/nb/a.ipynb']],
  ['p/src/a.py', 'ipynb,src//py', ['p/a.ipynb']],
  ['p/src/a.py', '../nb//ipynb,../src//py', ['p/nb/a.ipynb']],
  ['p/x_a.py', 'ipynb,x_/py', ['p/a.ipynb']],
  ['other/a.py', 'nb///ipynb,src///py', []],
  ['a.md', 'ipynb,py', []]
])('%s in the formats %s is paired with %j', (path, formats, others) => {
  expect(pairedPaths(path, formats)).toEqual(others);
});

test.each([
  '# %% jupyter_webmcp={"access": "none"}',
  '# %% [markdown] {"jupyter_webmcp": {"access": "read"}}',
  '// + tags=["a"] jupyter_webmcp={"access": "odd"}',
  '```python jupyter_webmcp={"access": "none"}',
  "```{r jupyter_webmcp={'access': 'none'}}",
  '<!-- #region jupyter_webmcp={"access": "read"} -->',
  '+++ {"jupyter_webmcp": {"access": "read"}}',
  '```{code-cell}\n---\njupyter_webmcp:\n  access: none\n---',
  '# ---\r\n# jupyter:\r\n#   jupyter_webmcp:\r\n#     access: read\r\n# ---',
  notebook({}, HIDDEN),
  `{\n<<<<<<< HEAD\n${notebook(HIDDEN)}`
])('a text that holds the level %j is refused', async text => {
  const { read } = setUp({ 'a.txt': text }, { jupytext: false });
  await expect(read('a.txt')).rejects.toMatchObject(BLOCKED);
});

test.each([
  'A level is stored as `"jupyter_webmcp": {"access": "read"}`.',
  '# %% jupyter_webmcp={"access": "write"}',
  '# %% jupyter_webmcp={}',
  '{"jpserver_extensions": {"jupyter_webmcp": true}}',
  '---\ntitle: A post\n---\nText',
  notebook({ jupyter_webmcp: { access: 'write' } })
])('the text %j is read with no request', async text => {
  const { read, requests } = setUp({ 'a.txt': text }, { jupytext: false });
  await read('a.txt');
  expect(requests).toEqual([]);
});

test('with jupytext, a plain script costs two requests, sent together', async () => {
  const { read, requests } = setUp({ 'd/a.py': 'import os' });
  const reading = read('d/a.py');
  expect(requests).toEqual(['notebook d/a.py', 'find d/a.ipynb']);
  await reading;
  expect(requests).toHaveLength(2);
});

describe.each<[string, string, string, string, object, object]>([
  ['its header', 'a.py', header('ipynb,py'), 'a.ipynb', {}, {}],
  [
    'its header, across folders',
    's/a.py',
    header('n///ipynb,s///py'),
    'n/a.ipynb',
    {},
    {}
  ],
  [
    'a header in Markdown',
    'a.md',
    '---\njupytext: {formats: "ipynb,md"}\n---\n',
    'a.ipynb',
    {},
    {}
  ],
  [
    'the notebook',
    'a.py',
    'x',
    'a.ipynb',
    { jupytext: { formats: 'ipynb,py' } },
    {}
  ],
  [
    'the notebook, across folders',
    's/d/a.py',
    '# %%\nx',
    'n/d/a.ipynb',
    { jupytext: { formats: 'n///ipynb,s///py' } },
    {}
  ],
  [
    'jupytext.toml',
    'p/s/t/a.py',
    '# %%\nx',
    'p/n/a.ipynb',
    {},
    { 'p/jupytext.toml': '[formats]\n"n/" = "ipynb"\n"s/t/" = "py"' }
  ],
  [
    'pyproject.toml',
    's/a.py',
    '# %%\nx',
    'n/a.ipynb',
    {},
    { 'pyproject.toml': '[tool.jupytext]\nformats = "n///ipynb,s///py"' }
  ]
])('a text paired by %s', (_, path, text, other, metadata, config) => {
  const free = { ...config, [other]: notebook(metadata) };
  const restricted = {
    ...config,
    [other]: notebook({ ...metadata, ...HIDDEN })
  };

  test('is usable while the notebook has no level', async () => {
    const { names, read } = setUp({ ...free, [path]: text });
    await expect(read(path)).resolves.toBeUndefined();
    await expect(names.assertLevels(path, ['write'])).resolves.toBeUndefined();
    await expect(
      setUp(free).names.assertNew(path, text)
    ).resolves.toBeUndefined();
  });

  test('is refused for a stored level, and for one in an open copy', async () => {
    for (const { names, read } of [
      setUp({ ...restricted, [path]: text }),
      setUp({ ...free, [path]: text }, { open: [other] })
    ]) {
      await expect(read(path)).rejects.toThrow(other);
      await expect(names.assertMove(path)).rejects.toThrow(other);
      await expect(names.assertLevels(path, ['write'])).rejects.toThrow(other);
    }
  });

  test('cannot be made, nor copied into place', async () => {
    const { names } = setUp({ ...restricted, 'b.txt': text });
    await expect(names.assertNew(path, text)).rejects.toThrow(other);
    await expect(names.assertMove('b.txt', path)).rejects.toThrow(other);
  });
});

test('a script is not refused for a notebook that only shares its name', async () => {
  const { read } = setUp({ 'a.py': '# %%\nx', 'a.ipynb': notebook(HIDDEN) });
  await expect(read('a.py')).resolves.toBeUndefined();
});

test.each([
  ['serves it with a level', { metadata: HIDDEN }],
  ['cannot join it to its pair', new ToolError('UNREADABLE', '')]
])('a text is refused when the server %s', async (_, answer) => {
  const files = { 's/a.py': 'x', 'n/a.ipynb': notebook(HIDDEN) };
  const { read } = setUp(files, { served: { 's/a.py': answer } });
  await expect(read('s/a.py')).rejects.toMatchObject(BLOCKED);
});

test('the notebook tools use a text only if it has all the levels of its pair', async () => {
  const { names } = setUp({
    'a.py': header('ipynb,py'),
    'a.ipynb': notebook({}, HIDDEN)
  });
  await names.assertLevels('a.py', ['write', 'none']);
  await expect(names.assertLevels('a.py', ['write', 'read'])).rejects.toThrow(
    'a.ipynb'
  );
});

test('a new header cannot pair a file with a restricted notebook', async () => {
  const { names } = setUp({ 'ab.py': 'x', 'a.ipynb': notebook(HIDDEN) });
  await names.assertChange('ab.py', 'x', header('ipynb,py'));
  await expect(
    names.assertChange('ab.py', 'x', header('ipynb,b.py'))
  ).rejects.toThrow('a.ipynb');
});

test('a new notebook cannot replace a restricted text that it would be paired with', async () => {
  const { names } = setUp({
    'jupytext.toml': 'formats = "ipynb,py"',
    'a.py': '# %% jupyter_webmcp={"access": "read"}'
  });
  await names.assertNew('b.ipynb', '');
  await expect(names.assertNew('a.ipynb', '')).rejects.toThrow('a.py');
});

test("jupytext's settings cannot be changed, and the rest of pyproject.toml can", async () => {
  const old = '[tool.jupytext]\nformats = "ipynb,py"\n';
  const { names } = setUp({ 'pyproject.toml': old });
  await names.assertChange(
    'pyproject.toml',
    old,
    `${old}[project]\nname = "a"`
  );
  for (const attempt of [
    () => names.assertChange('pyproject.toml', old, old.replace(',py', ',md')),
    () => names.assertMove('pyproject.toml'),
    () => names.assertNew('d/jupytext.yml', 'formats: ipynb,py')
  ]) {
    await expect(attempt()).rejects.toThrow("jupytext's settings");
  }
});

test.each([
  'a.ipynb.bak',
  'a.ipynb~',
  'a.ipynb.',
  'a.ipynb::$DATA',
  'a.py.orig',
  '.~a.py',
  '#a.py#',
  'a.PY',
  'RTC:a.py',
  '.ipynb_checkpoints/a-checkpoint.py'
])('%s follows the levels of the file that it comes from', async path => {
  const files = { [path]: 'x', 'a.py': header('ipynb,py') };
  await setUp({ ...files, 'a.ipynb': notebook({}) }).read(path);
  const { read } = setUp({ ...files, 'a.ipynb': notebook(HIDDEN) });
  await expect(read(path)).rejects.toThrow('a.ipynb');
});

test('a link to a paired text is refused, and a text whose pair is missing is not', async () => {
  const text = header('ipynb,py');
  const { names, read } = setUp({ 'link.py': text });
  await read('link.py');
  await expect(
    names.assertText('link.py', text, { type: 'file', size: 4 })
  ).rejects.toThrow('is a link');
});
