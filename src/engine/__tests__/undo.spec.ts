import {
  ALL,
  cell,
  HOLDERS,
  replacing,
  sceneWith,
  WAIT
} from './support/underway';
import { finish, sourcesOf, streamOutput } from './support/world';

describe.each(HOLDERS)('in a notebook that is %s', place => {
  test("undoing all restores the agent's cells exactly, and keeps the user's edit", async () => {
    const { world, agent, notebookPath, cells, rewrite } = sceneWith(place, [
      'a = 1',
      {
        source: 'print(2)',
        execution_count: 7,
        outputs: [streamOutput('2\n')],
        metadata: { tags: ['keep'], other: 1 }
      },
      'c = 3',
      'd = 4'
    ]);
    const before = cells();
    const { sourceHash } = (await agent.ok('read_cell', cell('c1'))).cell;
    await agent.ok('run_cell', replacing('c0', 'a = 1', 'print(1)'));
    await agent.ok('add_cell', {
      notebookPath,
      content: 'new',
      position: 'start'
    });
    await agent.ok('delete_cell', { ...cell('c1'), sourceHash });
    await agent.ok('edit_cell', { ...cell('c2'), position: 'start' });
    rewrite(3, (before[3].source += ' # mine'));
    expect(await world.undo(notebookPath)).toEqual([]);
    expect(cells()).toEqual(before);
    const { activity } = world;
    expect(activity.undoable(notebookPath)).toEqual([]);
    expect(activity.notebook(notebookPath).changedBy).toEqual([]);
    expect(activity.cell(notebookPath, 'c0').mark).toBeUndefined();
  });

  const block = (scale: string) =>
    `plt.figure()\nplt.plot(x)\nplt.yscale("${scale}")\nplt.show()`;

  test("undo finds the agent's lines among like ones, and beside the user's", async () => {
    const blocks = `${block('log')}\n${block('linear')}`;
    const { world, agent, notebookPath, rewrite, sources } = sceneWith(place, [
      blocks,
      'a = 1\nb = 2\nc = 3'
    ]);
    await agent.ok('edit_cell', replacing('c0', 'linear', 'log'));
    await agent.ok('edit_cell', replacing('c1', '2', '20'));
    const mine = '# 1\n# 2\n# 3\n# 4\n';
    rewrite(0, mine + sources()[0]);
    rewrite(1, 'my_a = 1\nb = 20\nc = 33');
    expect(await world.undo(notebookPath)).toEqual([]);
    expect(sources()).toEqual([mine + blocks, 'my_a = 1\nb = 2\nc = 33']);
  });

  test('a cell that is said to be left is left whole, however often one undoes', async () => {
    const { world, agent, notebookPath, rewrite, sources } = sceneWith(place, [
      'x = 1',
      'a = 1\nb = 2\nc = 3\nd = 4'
    ]);
    await agent.ok('edit_cell', replacing('c0', '1', '10'));
    await agent.ok('edit_cell', replacing('c1', '1', '10'));
    await agent.ok('edit_cell', replacing('c1', '\nd = 4', ''));
    rewrite(1, 'my_a = 10\nb = 2\nc = 3');
    expect([
      await world.undo(notebookPath),
      await world.undo(notebookPath)
    ]).toEqual([[1], [1]]);
    expect(sources()).toEqual(['x = 1', 'my_a = 10\nb = 2\nc = 3']);
    expect(world.activity.notebook(notebookPath).changedBy).toEqual(['Agent']);
  });

  test('undoing twice at once undoes once', async () => {
    const { world, agent, notebookPath, sources } = sceneWith(place, [
      'a\nb',
      'gone'
    ]);
    const { sourceHash } = (await agent.ok('read_cell', cell('c1'))).cell;
    await agent.ok('edit_cell', replacing('c0', '\nb', ''));
    await agent.ok('delete_cell', { ...cell('c1'), sourceHash });
    const ids = world.activity.undoable(notebookPath).map(({ id }) => id);
    const undo = () => world.engine.owner.undo(notebookPath, ids);
    expect(await finish(Promise.all([undo(), undo()]))).toEqual([[], []]);
    expect(sources()).toEqual(['a\nb', 'gone']);
  });

  test.each([
    ['older', 0, 'Bo', 'a = 1\nb = 20'],
    ['newer', 1, 'Al', 'a = 10\nb = 2']
  ])(
    'undoing the %s of two edits leaves the mark of the other',
    async (_, index, agent, source) => {
      const { world, notebookPath, sources } = sceneWith(place, [
        'a = 1\nb = 2'
      ]);
      await world
        .newAgent(null, { agent: 'Al' })
        .ok('edit_cell', replacing('c0', '1', '10'));
      await world
        .newAgent(null, { agent: 'Bo' })
        .ok('edit_cell', replacing('c0', '2', '20'));
      await world.undo(notebookPath, [
        world.activity.undoable(notebookPath)[index]
      ]);
      expect(sources()).toEqual([source]);
      expect(world.activity.cell(notebookPath, 'c0').mark).toMatchObject({
        agent,
        edit: {
          before: { cell: { source: 'a = 1\nb = 2' } },
          after: { cell: { source } }
        }
      });
      await world.undo(notebookPath);
      expect(world.activity.cell(notebookPath, 'c0').mark).toBeUndefined();
    }
  );

  test('a running cell is left, and can be undone later', async () => {
    const { world, agent, notebookPath, release, sources } = sceneWith(place, [
      'pass'
    ]);
    await agent.ok('edit_cell', replacing('c0', 'pass', WAIT));
    const pending = await agent.start('run_cell', ALL);
    expect(await world.undo(notebookPath)).toEqual([0]);
    await release(pending);
    expect([await world.undo(notebookPath), sources()]).toEqual([[], ['pass']]);
  });

  test('the owner undoes after a reload, whatever agents are allowed', async () => {
    const { world, agent, notebookPath, restrict, sources } = sceneWith(place, [
      'a = 1'
    ]);
    await agent.ok('edit_cell', replacing('c0', '1', '2'));
    await agent.ok('add_cell', { notebookPath, content: 'new' });
    restrict('none');
    world.state.setPaused(true);
    world.restartEngine();
    expect([await world.undo(notebookPath), sources()]).toEqual([
      [],
      ['a = 1']
    ]);
  });
});

test.each(['code', 'markdown'])(
  'undo finds %s cells that were cut and pasted',
  async cellType => {
    const { world, agent, notebook, notebookPath, sources } = sceneWith(
      'open',
      [{ cell_type: cellType, source: 'old' }, 'mine']
    );
    await agent.ok('edit_cell', replacing('c0', 'old', 'edited'));
    await agent.ok('add_cell', { notebookPath, cellType, content: 'added' });
    notebook!.insert(0, notebook!.cut(2));
    notebook!.insert(2, notebook!.cut(1));
    expect(sources()).toEqual(['added', 'mine', 'edited']);
    expect([await world.undo(notebookPath), sources()]).toEqual([
      [],
      ['mine', 'old']
    ]);
  }
);

test("undo leaves the user's copy of an agent's cell", async () => {
  const { world, agent, notebook, notebookPath, sources } = sceneWith('open', [
    'mine'
  ]);
  await agent.ok('add_cell', { notebookPath, content: 'added' });
  notebook!.insert(0, 'added');
  await world.undo(notebookPath);
  expect(sources()).toEqual(['added', 'mine']);
});

test("undo keeps the outputs of the user's own run", async () => {
  const { world, agent, notebook, notebookPath, sources, printed } = sceneWith(
    'open',
    [{ source: 'print(1)', outputs: [streamOutput('1\n')] }]
  );
  await agent.ok('edit_cell', replacing('c0', '1', '2'));
  await notebook!.run(0);
  await world.undo(notebookPath);
  expect([sources(), printed()]).toEqual([['print(1)'], ['2\n']]);
});

test.each([4, 5])(
  'undo follows a notebook that opens, is renamed and closes (nbformat 4.%i)',
  async nbformat_minor => {
    const { world, agent, notebookPath } = sceneWith('closed', ['a = 1'], {
      nbformat_minor
    });
    const [{ id }] = (await agent.ok('read_notebook', { notebookPath })).cells;
    await agent.ok('add_cell', { notebookPath, content: 'new' });
    await agent.ok('edit_cell', replacing(id, '1', '2'));
    const window = world.openWindow();
    const notebook = window.openNotebook(notebookPath);
    await world.undo(
      notebookPath,
      world.activity.undoable(notebookPath).slice(1)
    );
    expect(notebook.sources).toEqual(['a = 1', 'new']);
    notebook.save();
    window.rename(notebookPath, 'b.ipynb');
    await agent.ok('get_context');
    world.closeWindow(window);
    await world.undo('b.ipynb');
    expect(sourcesOf(world.readNotebook('b.ipynb'))).toEqual(['a = 1']);
  }
);

test('undo brings back the printed lines of a file with a byte-order mark', async () => {
  const outputs = [
    { output_type: 'stream', name: 'stdout', text: ['1\n', '2\n'] }
  ];
  const { world, agent, notebookPath } = sceneWith('closed', [{ outputs }]);
  world.write(notebookPath, `\uFEFF${world.storage.read(notebookPath)}`);
  await agent.ok('edit_cell', { ...cell('c0'), cellType: 'raw' });
  world.page.openNotebook(notebookPath);
  await world.undo(notebookPath);
  expect((await agent.ok('read_cell', cell('c0'))).cell.output).toBe('1\n2');
});

test('an undo that cannot be stored can be tried again', async () => {
  const { world, agent, notebookPath, sources } = sceneWith('closed', [
    'a = 1'
  ]);
  await agent.ok('edit_cell', replacing('c0', '1', '2'));
  world.storage.setReadOnly(notebookPath, true);
  await expect(world.undo(notebookPath)).rejects.toThrow('read-only');
  world.storage.setReadOnly(notebookPath, false);
  await world.undo(notebookPath);
  expect(sources()).toEqual(['a = 1']);
});
