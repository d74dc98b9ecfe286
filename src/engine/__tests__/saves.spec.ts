import { PromiseDelegate } from '@lumino/coreutils';

import { ToolError } from '../core/errors';
import { finish, pass, sourcesOf, worldWith } from './support/world';

const CELLS = ['x = 1', 'print(x)', 'pass'];
const EDIT = { cellId: 'c0', find: '1', replace: '2' };

function opened(place: 'open' | 'open in another window' = 'open') {
  const all = worldWith(place, CELLS);
  const { world, agent, notebookPath } = all;
  const saves: string[] = [];
  world.storage.before = ({ type }) => type === 'save' && saves.push(type);
  return {
    ...all,
    notebook: all.notebook!,
    saves,
    stored: () => sourcesOf(world.readNotebook(notebookPath)),
    call: (tool: string, args: object = {}) =>
      agent.ok(tool, { notebookPath, ...args })
  };
}

describe.each(['open', 'open in another window'] as const)('%s', place => {
  test('an edit, a run and an undo are each in the file when they answer', async () => {
    const { world, call, notebook, notebookPath, stored } = opened(place);
    expect(await call('edit_cell', EDIT)).toMatchObject({ saved: true });
    expect(stored()[0]).toBe('x = 2');
    expect(await call('run_cell', { all: true })).toMatchObject({
      saved: true
    });
    const { cells } = world.readNotebook(notebookPath);
    expect(cells[1].outputs[0].text).toBe('2\n');
    await world.undo(notebookPath);
    expect(stored()).toEqual(CELLS);
    expect(notebook.edited).toBe(false);
  });
});

test('a run that fails is saved too', async () => {
  const { agent, notebookPath, stored } = opened();
  const content = 'raise ValueError("no")';
  expect(await agent.call('run_cell', { notebookPath, content })).toMatchObject(
    { code: 'EXECUTION_ERROR', saved: true }
  );
  expect(stored().at(-1)).toBe(content);
});

test('edits that arrive together share one save, as do an edit and its quick run', async () => {
  const { agent, call, notebookPath, saves, stored } = opened();
  const results = await finish(
    Promise.all(
      [...'abcde'].map(content =>
        agent.send('add_cell', { notebookPath, content })
      )
    )
  );
  expect(results.map(({ saved }) => saved)).toEqual(Array(5).fill(true));
  expect(stored()).toEqual([...CELLS, ...'abcde']);
  expect(saves).toHaveLength(1);
  await call('run_cell', EDIT);
  await pass(1000);
  expect(saves).toHaveLength(2);
});

test('the edit of a long run is saved while that goes on', async () => {
  const { agent, notebookPath, stored } = opened();
  const content = 'wait_for("go")';
  await agent.start('run_cell', { notebookPath, content, timeout: 1 });
  expect(stored().at(-1)).toBe(content);
});

test('a slow save answers saved: false, and goes on', async () => {
  const { world, call, stored } = opened();
  const gate = new PromiseDelegate<void>();
  world.storage.before = ({ type }) => type === 'save' && gate.promise;
  expect(await call('edit_cell', EDIT)).toMatchObject({
    saved: false,
    note: 'It is still being saved.'
  });
  gate.resolve();
  await pass(0);
  expect(stored()[0]).toBe('x = 2');
});

test('a save that fails keeps the edit, and says why', async () => {
  const { world, call, sources, stored } = opened();
  world.storage.before = ({ type }) =>
    type === 'save' &&
    Promise.reject(new ToolError('SERVER_ERROR', 'The disk is full'));
  expect(await call('edit_cell', EDIT)).toMatchObject({
    saved: false,
    note: expect.stringContaining('The disk is full')
  });
  expect([sources()[0], stored()[0]]).toEqual(['x = 2', 'x = 1']);
});

test("with autosave on, the user's edits are saved with the agent's", async () => {
  const { call, notebook, stored } = opened();
  notebook.edit(2, 'mine');
  expect(await call('edit_cell', EDIT)).toMatchObject({ saved: true });
  expect(stored()).toEqual(['x = 2', 'print(x)', 'mine']);
});

test("with autosave off, only the user's own unsaved work holds a save back", async () => {
  const { world, call, notebook, stored } = opened();
  world.page.autosave = false;
  const saved = async () => (await call('run_cell', { cellId: 'c1' })).saved;
  expect(await call('run_cell', EDIT)).toMatchObject({ saved: true });
  expect(await saved()).toBe(true);
  notebook.edit(2, 'mine');
  expect(await saved()).toBe(false);
  notebook.edit(2, 'pass');
  expect(await saved()).toBe(true);
  await finish(notebook.run(0));
  expect(await call('add_cell', { content: 'y' })).toMatchObject({
    saved: false,
    note: expect.stringContaining('autosave is off')
  });
  expect(stored()).toHaveLength(3);
  notebook.save();
  expect(await saved()).toBe(true);
});

test.each([
  { disabledTools: ['save_notebook'] },
  { blockedCommands: ['jupyterlab-ai-commands:save-notebook'] }
])('nothing is saved under %j', async settings => {
  const { world, call, notebookPath, saves } = opened();
  world.state.setSettings(settings);
  expect((await call('edit_cell', EDIT)).saved).toBe(false);
  expect((await call('run_cell', { content: '1' })).saved).toBe(false);
  await world.undo(notebookPath);
  await pass(1000);
  expect(saves).toEqual([]);
});

describe('an edit that was not saved', () => {
  function unsaved() {
    const all = opened();
    all.world.state.setSettings({ disabledTools: ['save_notebook'] });
    return all;
  }

  test.each([
    ['edit_cell', EDIT],
    ['edit_cell', { cellId: 'c0', referenceCellId: 'c2' }],
    ['edit_cell', { cellId: 'c0', tags: ['a'] }],
    ['add_cell', { content: 'y' }],
    ['run_cell', EDIT]
  ])('is told of once, to its agent, if lost: %s %j', async (tool, args) => {
    const { world, call, notebook, notebookPath } = unsaved();
    await call(tool, args);
    expect((await call('read_notebook')).note).toBeUndefined();
    notebook.close();
    const other = await world.newAgent().ok('read_notebook', { notebookPath });
    expect(other.note).toBeUndefined();
    expect((await call('read_notebook')).note).toMatch(/edits .* are lost/);
    expect((await call('read_notebook')).note).toBeUndefined();
  });

  test('is told of after a reload that ends the engine too', async () => {
    const { world, notebook, notebookPath } = unsaved();
    const inPage = () => world.newAgent(world.page, { anonymous: true });
    notebook.edit(0, 'x = 1 # mine');
    await inPage().ok('edit_cell', { notebookPath, ...EDIT });
    notebook.close();
    world.restartEngine();
    world.page.openNotebook(notebookPath);
    const run = await inPage().ok('run_cell', { notebookPath, cellId: 'c0' });
    expect(run.note).toMatch(/are lost.*: c0\./);
  });

  test('is not lost once the user has built on it and saved', async () => {
    const { call, notebook } = unsaved();
    await call('edit_cell', EDIT);
    notebook.edit(0, 'x = 2 # mine');
    notebook.save();
    notebook.close();
    expect((await call('read_notebook')).note).toBeUndefined();
  });
});
