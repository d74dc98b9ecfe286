import { expect, sourcesOf, streamOutput, test, type App } from './support';

const OPTIONAL = [
  'describe_dataframe',
  'edit_notebook',
  'list_kernelspecs',
  'list_notebooks',
  'list_variables',
  'run_all'
];

async function addTools(lab: App, tools: object[], name: string) {
  await lab.setSettings({ tools });
  await expect.poll(() => lab.toolNames()).toContain(name);
}

const addOptionalTools = (lab: App) =>
  addTools(lab, [{ command: 'jupyter-webmcp:*' }], 'describe_dataframe');

test('the six optional tools are commands, until the settings make them tools', async ({
  lab
}) => {
  const before = await lab.toolNames();
  const { kernelspecs } = await lab.ok('execute_command', {
    command_id: 'jupyter-webmcp:list-kernelspecs'
  });
  expect(kernelspecs).toContainEqual(
    expect.objectContaining({ name: 'bash', language: 'bash' })
  );

  await addOptionalTools(lab);
  const added = (await lab.toolNames()).filter(name => !before.includes(name));
  expect(added.sort()).toEqual(OPTIONAL);
  expect((await lab.ok('list_kernelspecs')).kernelspecs).toEqual(kernelspecs);

  await lab.setSettings({});
  await expect
    .poll(async () => (await lab.toolNames()).sort())
    .toEqual(before.sort());
});

test('any command becomes a tool, with the arguments that it describes', async ({
  lab,
  files
}) => {
  const path = files.write('notes.md', '# Notes');
  const tool = {
    command: 'docmanager:open',
    name: 'preview',
    description: 'Show Markdown.'
  };
  await addTools(
    lab,
    [{ ...tool, args: { factory: 'Markdown Preview' } }],
    'preview'
  );

  const listed: any = (await lab.tools()).find(
    ({ name }) => name === 'preview'
  );
  expect(listed.description).toBe('Show Markdown.');
  expect(listed.inputSchema.properties.path.type).toBe('string');
  expect(listed.inputSchema.properties.factory).toBeUndefined();

  expect((await lab.call('preview', { path: 7 })).code).toBe(
    'INVALID_ARGUMENT'
  );
  await lab.ok('preview', { path });
  await expect(lab.page.locator('.jp-MarkdownViewer h1')).toContainText(
    'Notes'
  );
});

test('a notebook is edited in one call, run whole, and listed with its kernel', async ({
  lab,
  files
}) => {
  await addOptionalTools(lab);
  const notebookPath = files.writeNotebook('deep/a.ipynb', [
    { source: 'x = 1', outputs: [streamOutput('old')] },
    'unused'
  ]);
  const idle = files.writeNotebook('b.ipynb', ['1']);
  files.write('c.txt', '');
  const { notebookHash } = await lab.ok('read_notebook', { notebookPath });
  const edits = [
    { action: 'edit', cellId: 'c0', content: "x = globals().get('x', 1) + 1" },
    { action: 'delete', cellId: 'c1' },
    { action: 'add', content: 'x * 21' },
    { action: 'clear_outputs' }
  ];
  await lab.ok('edit_notebook', { notebookPath, notebookHash, edits });
  const edited = files.readNotebook('deep/a.ipynb');
  expect(sourcesOf(edited)).toEqual([edits[0].content, 'x * 21']);
  expect(edited.cells[0].outputs).toEqual([]);

  const runAll = async (restart: boolean) =>
    (await lab.settle(lab.call('run_all', { notebookPath, restart }))).cells.at(
      -1
    ).output;
  expect([
    await runAll(false),
    await runAll(false),
    await runAll(true)
  ]).toEqual(['42', '63', '42']);

  const { notebooks } = await lab.ok('list_notebooks', { path: files.path() });
  expect(notebooks).toHaveLength(2);
  expect(notebooks).toContainEqual({ path: notebookPath, hasKernel: true });
  expect(notebooks).toContainEqual({ path: idle, hasKernel: false });
});

/** A kernel with the optional tools, in which `source` has run. */
async function kernelWith(lab: App, notebookPath: string) {
  await addOptionalTools(lab);
  const run = async (args: object, tool = 'run_cell') => {
    const result = await lab.settle(lab.call(tool, { notebookPath, ...args }));
    expect(result).toMatchObject({ success: true });
    return result;
  };
  await run({ all: true });
  return {
    run,
    evaluate: async (code: string) => (await run({ code }, 'run_code')).output,
    describe: (name: string, rows?: number) =>
      lab.call('describe_dataframe', { notebookPath, name, rows }),
    variables: async () =>
      (await lab.ok('list_variables', { notebookPath })).variables.split('\n')
  };
}

const TRACES = `import builtins, sys
shell = get_ipython()
def traces():
    history = shell.history_manager.input_hist_raw
    return {*globals(), *sys.modules, shell.execution_count, builtins.len(history)}`;

test("inspection runs none of the user's code, and leaves no trace", async ({
  lab,
  files
}) => {
  const kernel = await kernelWith(
    lab,
    files.writeNotebook('a.ipynb', [
      TRACES,
      `calls = []
class Hostile:
    def __init__(self): self.size = 3
    def __repr__(self): calls.append('repr'); raise SystemExit
    def __len__(self): calls.append('len')
    def __getattr__(self, name): calls.append(name)
hostile = Hostile()
nested = {'a': [hostile, 1.5], 'password': 'hunter2'}
nested['self'] = nested
api_key = 'hunter2'
text = 'é|\\n' * 1000
huge = 10 ** 5000
list = len = type = str = exec = eval = globals_ = repr = print = json = None`
    ])
  );
  await kernel.evaluate('before = None; before = traces()');
  const rows = await kernel.variables();
  expect(rows).toEqual(
    expect.arrayContaining([
      'name|type|shape|value',
      'traces|function||()',
      'hostile|Hostile||size=3',
      "nested|dict|3|{'a': [<Hostile>, 1.5], 'password': [hidden], 'self': {'a': <list>, 'password': ...",
      'api_key|str|7|[hidden]',
      'huge|int||<16610 bits>',
      'len|NoneType||None',
      expect.stringMatching(/^text\|str\|3000\|'é\\\|\\n.{70,110}\.\.\.$/)
    ])
  );
  expect(rows.join('\n')).not.toMatch(/^(?:sys|In|_i\d*|get_ipython)\|/m);

  expect((await kernel.describe('hostile')).code).toBe('INVALID_ARGUMENT');
  for (const name of [
    'calls.append(1)',
    '"); calls.append(1) # \u2028\n😀\\'
  ]) {
    expect((await kernel.describe(name)).code).toBe('NOT_FOUND');
  }
  expect(await kernel.evaluate('calls, traces() ^ before')).toBe('([], set())');
  const { cells } = await kernel.run({ content: '_i.startswith("calls")' });
  expect(cells[0].output).toBe('True');
});

test('pandas, polars and NumPy values are described, small or huge, and lazy ones are not computed', async ({
  lab,
  files
}) => {
  const kernel = await kernelWith(
    lab,
    files.writeNotebook('a.ipynb', [
      TRACES,
      `import numpy as np, pandas as pd, polars as pl
data = {'n': [1.0, 2.0, None, 5.0], 'city': ['Oslo', 'Lima', 'Oslo', None]}
frame, polar = pd.DataFrame(data), pl.DataFrame(data)
array = np.array([[1, 2], [3, np.nan]])
calls = []
lazy = polar.lazy().map_batches(lambda batch: calls.append(1) or batch)
count = np.arange(10_000_000)
large = pd.DataFrame({'n': count, 'x': np.where(count == 7, np.nan, 0.5)})`
    ])
  );
  await kernel.evaluate('before = None; before = traces()');

  for (const [name, type] of [
    ['frame', 'pandas'],
    ['polar', 'polars']
  ]) {
    const { columns, ...rest } = await kernel.describe(name, 2);
    expect(rest).toEqual({
      success: true,
      type: `${type}.DataFrame`,
      shape: [4, 2],
      head:
        type === 'pandas'
          ? '|n|city\n0|1|Oslo\n1|2|Lima'
          : 'n|city\n1|Oslo\n2|Lima'
    });
    expect(columns.split('\n')).toEqual([
      'column|dtype|missing|mean|std|min|25%|50%|75%|max|unique|top|freq',
      expect.stringMatching(
        /^n\|float64\|1\|2.66667\|2.08167\|1\|1.5\|2\|3.5\|5$/i
      ),
      expect.stringMatching(/^city\|\w+\|1\|{8}2\|Oslo\|2$/)
    ]);
  }
  expect((await kernel.describe('array')).head).toBe('0|1\n1|2\n3|nan');

  const large = await kernel.describe('large');
  expect(large.shape).toEqual([10_000_000, 2]);
  expect(large.columns).toMatch(
    /^n\|int64\|0\|.*\|9999999\nx\|float64\|1\|0.5\|/m
  );
  expect(large.note).toContain('100000 random rows');

  expect((await kernel.describe('lazy')).error).toContain('lazy');
  expect((await kernel.describe('frames')).error).toContain(
    'frame, polar, array'
  );
  expect(await kernel.variables()).toEqual(
    expect.arrayContaining([
      'large|pandas.DataFrame|10000000x2|columns n, x',
      'count|numpy.ndarray|10000000|int64 [0, 1, 2, 3, 4, 5, ...]',
      'lazy|polars.LazyFrame'
    ])
  );
  expect(await kernel.evaluate('calls, traces() ^ before')).toBe('([], set())');
});

test('a bash kernel runs cells and code, and refuses inspection', async ({
  lab,
  files
}) => {
  const kernelspec = { name: 'bash', display_name: 'Bash', language: 'bash' };
  const notebookPath = files.writeNotebook('a.ipynb', ['x=42'], {
    metadata: { kernelspec }
  });
  const kernel = await kernelWith(lab, notebookPath);
  expect(await kernel.describe('x')).toMatchObject({
    code: 'KERNEL_UNAVAILABLE',
    error: expect.stringContaining('bash')
  });
  expect(await kernel.evaluate('echo $x')).toBe('42');

  const content = String.raw`printf 'wait\r\033[32mdone\033[0m\n'; false`;
  const failed = await lab.call('run_cell', { notebookPath, content });
  expect(failed.code).toBe('EXECUTION_ERROR');
  expect(failed.cells[0].output).toMatch(/^done\n/);
  await kernel.run({}, 'restart_kernel');
  expect(await kernel.evaluate('echo "[$x]"')).toBe('[]');
});
