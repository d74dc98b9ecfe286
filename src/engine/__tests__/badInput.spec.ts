import { TOOLS } from '../tools';
import { CALLS, TAKING_NOTEBOOKS, TAKING_PATHS } from './support/everyTool';
import { notebookOf } from './support/notebookJson';
import { allPaths } from './support/pageCommands';
import { refusal } from './support/refusal';
import { World } from './support/world';

const notebookPath = 'analysis.ipynb';
let world: World;
let storageWrites: string[];

const callWith = (tool: string, path: string) =>
  world.agent.call(tool, CALLS[tool](path));

beforeEach(() => {
  world = new World();
  world.writeNotebook(notebookPath, ['a', 'b']);
  storageWrites = [];
  world.storage.before = ({ type, path }) =>
    (type === 'save' || type === 'delete') && storageWrites.push(path);
});

function expectNothingDone(): void {
  expect(storageWrites).toEqual([]);
  expect(world.page.documents).toEqual([]);
  expect(world.server.running).toEqual([]);
}

test.each(TAKING_PATHS.filter(name => !name.startsWith('create')))(
  '%s does not find a missing path, and suggests a near one',
  async tool => {
    expect(await callWith(tool, 'analysys.ipynb')).toMatchObject(
      refusal('NOT_FOUND', `"${notebookPath}"`)
    );
    expectNothingDone();
    expect(await allPaths(world.agent)).toEqual([notebookPath]);
  }
);

test('for a path on the host, the one below the root is suggested', async () => {
  expect(
    await callWith('read_notebook', `/home/me/${notebookPath}`)
  ).toMatchObject(refusal('NOT_FOUND', `Did you mean "${notebookPath}"`));
});

test.each(TAKING_PATHS)('%s refuses a path out of the root', async tool => {
  expect(await callWith(tool, 'a/../../x.ipynb')).toMatchObject(
    refusal('INVALID_ARGUMENT', 'root')
  );
  expectNothingDone();
});

test('other spellings of a path are one document', async () => {
  const notebook = world.page.openNotebook(notebookPath);
  for (const start of ['./', '/', 'x/../']) {
    await callWith('add_cell', start + notebookPath);
  }
  expect(notebook.sources).toEqual([...'abxxx']);
});

test.each(TOOLS)(
  '$name refuses an unknown argument, naming those it takes, and a wrong type',
  async tool => {
    const call = (args: object) =>
      world.agent.call(tool.name, {
        ...CALLS[tool.name](notebookPath),
        ...args
      });
    const unknown = await call({ colour: 'red' });
    expect(unknown).toMatchObject(refusal('INVALID_ARGUMENT', 'colour'));
    const { properties = {} } = tool.arguments.schema();
    for (const [key, { type }] of Object.entries(properties)) {
      expect(unknown.error).toContain(key);
      expect(
        await call({ [key]: type === 'object' ? 'text' : { a: 1 } })
      ).toMatchObject(refusal('INVALID_ARGUMENT', key));
    }
    expectNothingDone();
  }
);

const cellId = 'c0';

test.each([
  ['run_cell', {}],
  ['run_cell', { cellId, all: true }],
  ['run_cell', { cellId, cellIds: ['c1'] }],
  ['run_cell', { cellIds: [] }],
  ['run_cell', { all: true, content: 'x' }],
  ['run_cell', { cellId, fromCellId: 'c1' }],
  ['run_cell', { cellId, content: 'no hash' }],
  ['run_cell', { find: 'x', replace: 'y' }],
  ['run_cell', { cellId, find: 'x' }],
  ['run_cell', { cellId, edits: [{ content: 'x' }] }],
  ['run_cell', { edits: [{ cellId }] }],
  ['run_cell', { edits: [{ find: 'x', replace: 'y' }] }],
  ['read_notebook', { asText: true, search: 'x' }],
  ['add_cell', { content: 'x', cells: [{ content: 'y' }] }],
  ['add_cell', { cells: [] }],
  ['add_cell', { content: 'x', position: 'above' }],
  ['add_cell', { content: 'x', position: 'end', referenceCellId: cellId }],
  ['edit_cell', { cellId }],
  ['edit_cell', { cellId, find: 'a' }],
  ['edit_cell', { cellId, content: 'x', find: 'a', replace: 'b' }],
  ['edit_notebook', { edits: [{ action: 'delete', cellId, content: 'x' }] }],
  ['read_notebook', { start: 1, end: 0 }],
  ['run_code', { code: '1', kernelId: 'k' }]
])('%s refuses %j, which has two meanings or none', async (tool, args) => {
  expect(await world.agent.call(tool, { notebookPath, ...args })).toMatchObject(
    refusal('INVALID_ARGUMENT')
  );
  expectNothingDone();
});

test('null stands for an absent argument', async () => {
  await world.agent.ok('add_cell', {
    notebookPath,
    cells: [{ content: 'c', cellType: null }],
    content: null,
    position: null
  });
  expect(world.readNotebook(notebookPath).cells[2].source).toBe('c');
});

const whole = JSON.stringify(notebookOf(['a']));

test.each([
  ['is cut short', whole.slice(0, 60)],
  ['is empty', ''],
  ['is a list', '[]'],
  ['has no keys', '{}'],
  ['has conflict markers', `<<<<<<< HEAD\n${whole}`],
  ['has no list of cells', JSON.stringify({ ...notebookOf([]), cells: 'no' })],
  ['has a number for a source', JSON.stringify(notebookOf([{ source: 5 }]))]
])(
  'a notebook that %s is unreadable, and is left as it is',
  async (_, text) => {
    world.write(notebookPath, text);
    for (const tool of TAKING_NOTEBOOKS) {
      expect({ tool, ...(await callWith(tool, notebookPath)) }).toMatchObject(
        refusal('UNREADABLE', notebookPath)
      );
    }
    expect(await callWith('create_notebook', notebookPath)).toMatchObject(
      refusal('ALREADY_EXISTS')
    );
    expectNothingDone();
  }
);

test.each([
  ['read_file', notebookPath, 'read_notebook'],
  ['write_file', notebookPath, 'read_notebook'],
  ['read_file', 'folder', 'list_directory'],
  ['write_file', 'folder', 'list_directory'],
  ['read_notebook', 'folder/a.txt', 'read_file'],
  ['create_file', 'b.ipynb', 'create_notebook'],
  ['create_file', 'folder/a.txt/b.txt', 'is a file']
])('%s refuses %s, and says "%s"', async (tool, path, hint) => {
  world.write('folder/a.txt', 'a');
  expect(await callWith(tool, path)).toMatchObject(
    refusal('INVALID_ARGUMENT', hint)
  );
  expectNothingDone();
});
