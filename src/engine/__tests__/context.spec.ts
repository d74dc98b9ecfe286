import type { IFocus } from '../ports/window';
import type { CellSpec } from './support/notebookJson';
import { HIDDEN, READ_ONLY, World, worldWith } from './support/world';

const path = 'a.ipynb';
const editor = { cursor: { line: 1, column: 2 }, selection: 'price' };
const selecting = (cellId: string, isError = false): Partial<IFocus> => ({
  cellId,
  selectedCellIds: ['c0', 'c1'],
  editor,
  output: { cellId, text: 'printed', isError }
});

function contextOf(cells: CellSpec[], focus: Partial<IFocus>, extra = {}) {
  const { world, agent } = worldWith('open', cells, extra);
  world.page.focus = { path, isNotebook: true, ...focus };
  return agent.ok('get_context');
}

test('it has the selected text, cells and output', async () => {
  expect(await contextOf(['a', 'b'], selecting('c1'))).toMatchObject({
    currentEditor: {
      path,
      cellId: 'c1',
      selectedCellIds: ['c0', 'c1'],
      ...editor
    },
    outputSelection: { path, cellId: 'c1', text: 'printed' }
  });
});

test('it has nothing that is selected in a hidden cell', async () => {
  const context = await contextOf(['a', HIDDEN], selecting('c1'));
  expect(context.currentEditor).toEqual({ path, selectedCellIds: ['c0'] });
  expect(context.outputSelection).toBeUndefined();
});

test('it has only the path of a hidden notebook', async () => {
  const context = await contextOf(['a', 'b'], selecting('c1'), HIDDEN);
  expect(context.documents).toEqual([{ path, type: 'notebook' }]);
  expect(context.currentEditor).toEqual({ path });
  expect(context.outputSelection).toBeUndefined();
});

test('a selected traceback is left out where it could quote a hidden cell', async () => {
  const selected = async (other: CellSpec, isError: boolean) =>
    (await contextOf(['a', other], selecting('c0', isError))).outputSelection;
  expect(await selected('b', true)).toBeDefined();
  expect(await selected(HIDDEN, false)).toBeDefined();
  expect(await selected(HIDDEN, true)).toBeUndefined();
});

test("it has a text file's selection, but not that of a notebook open as text", async () => {
  const world = new World();
  const current = async (path: string) => {
    world.page.openText(path);
    world.page.focus = { path, isNotebook: false, editor };
    return (await world.agent.ok('get_context')).currentEditor;
  };
  expect(await current(world.write('a.txt', 'price'))).toEqual({
    path: 'a.txt',
    ...editor
  });
  expect(await current(world.writeNotebook(path, [HIDDEN]))).toEqual({ path });
});

test("it lists every window's documents, the kernels and the calls under way", async () => {
  const { world, agent } = worldWith('open', ['wait_for("go")']);
  const other = world.writeNotebook('b.ipynb', ['1'], READ_ONLY);
  world.page.openNotebook(other, { kernel: false });
  world.openWindow().openText(world.write('c.txt', '')).text = 'unsaved';
  const { pendingId } = await agent.start('run_cell', {
    notebookPath: path,
    all: true
  });
  expect(await agent.ok('get_context')).toMatchObject({
    documents: [
      { path, type: 'notebook', cellCount: 1 },
      { path: other, dirty: false, readOnly: true },
      { path: 'c.txt', dirty: true, otherTab: true }
    ],
    kernels: [{ name: 'python3', state: 'busy', notebookPath: path }],
    pending: [{ pendingId, tool: 'run_cell', path }]
  });
});

test("it gives the limits in force, of which the administrator's are maxima", async () => {
  const { state, agent } = new World();
  state.setSettings(
    { maxResultLength: 90_000, executionTimeout: 50 },
    { disabledTools: ['execute_command'], maxResultLength: 40_000 }
  );
  expect((await agent.ok('get_context')).limits).toEqual({
    execution: 'any',
    reviewEdits: false,
    executionTimeout: 50,
    maxResultLength: 40_000,
    disabledTools: ['execute_command']
  });
});
