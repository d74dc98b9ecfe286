import type { Scene } from './support/underway';
import {
  ALL,
  code,
  failure,
  inTransit,
  replacing,
  sceneWith,
  WAIT
} from './support/underway';
import type { Result } from './support/world';
import { pass, sourcesOf, World } from './support/world';

const NOTEBOOK = { notebookPath: 'a.ipynb' };
const ADD = { ...NOTEBOOK, content: 'new' };

test("a call goes to the window that holds the document, with the user's unsaved text", async () => {
  const { world, agent, notebook, notebookPath, rewrite } = sceneWith(
    'open in another window',
    ['a', 'x = 1']
  );
  rewrite(0, 'unsaved');
  expect((await agent.ok('get_context')).documents).toEqual([
    { path: notebookPath, dirty: true, otherTab: true }
  ]);
  expect(sourcesOf(await agent.ok('read_notebook', NOTEBOOK))).toEqual([
    'unsaved',
    'x = 1'
  ]);
  expect(
    (await agent.ok('list_directory', { search: 'unsaved' })).entries
  ).toMatchObject([{ cellIds: ['c0'] }]);
  expect((await agent.ok('edit_cell', replacing('c1', '1', '2'))).saved).toBe(
    true
  );
  expect(
    (await agent.ok('open_document', { path: notebookPath })).note
  ).toContain('another browser tab');
  expect(world.page.documents).toEqual([]);
  notebook!.save();
  expect(sourcesOf(world.readNotebook(notebookPath))).toEqual([
    'unsaved',
    'x = 2'
  ]);
  expect(
    await agent.command('jupyterlab-ai-commands:rename-file', {
      oldPath: notebookPath,
      newPath: 'b.ipynb'
    })
  ).toMatchObject(failure('CONFLICT', /another browser tab/));
});

test("of two copies, unsaved work holds the notebook, then the newer file, then the caller's", async () => {
  const { world, agent, window, notebook, notebookPath } = sceneWith(
    'open in another window',
    ['x']
  );
  const here = world.page.openNotebook(notebookPath);
  await agent.ok('add_cell', { notebookPath, content: 'first' });
  await world
    .newAgent(window)
    .ok('add_cell', { notebookPath, content: 'second' });
  await agent.ok('save_notebook', NOTEBOOK);
  await world
    .newAgent(window)
    .ok('add_cell', { notebookPath, content: 'third' });
  expect([here.sources, notebook!.sources]).toEqual([
    ['x', 'first', 'second', 'third'],
    ['x']
  ]);
});

describe.each<[string, (scene: Scene) => void]>([
  ['closes', ({ world, window }) => world.closeWindow(window)],
  ['freezes', ({ window }) => void (window.isFrozen = true)],
  ['closes the notebook', ({ notebook }) => notebook!.close()]
])('a window that %s at any step', (fate, strike) => {
  /** Makes the call once for each message that it takes, with the fault at that one. */
  async function atEachStep(
    tool: string,
    args: object,
    check: (result: Result, scene: Scene) => void
  ): Promise<void> {
    for (let step = 0; ; step++) {
      const scene = sceneWith('open in another window', [
        'print(1)',
        'print(2)'
      ]);
      const { world, agent, window } = scene;
      scene.rewrite(1, 'print(3)');
      let messages = 0;
      world.inTransit = () => messages++ === step && strike(scene);
      const result = await agent.call(tool, args);
      if (messages <= step) {
        return expect(step).toBeGreaterThan(1);
      }
      window.isFrozen = false;
      await pass(1000);
      expect(result.success ? 'done' : result.code).toMatch(
        /^(done|SERVER_ERROR|ABORTED|STALE_CELL|KERNEL_UNAVAILABLE)$/
      );
      expect(result.error ?? '').not.toContain('variables are gone');
      check(result, scene);
      expect([
        world.keptAlive,
        (await agent.ok('get_context')).pending
      ]).toEqual([0, []]);
      expect(
        JSON.stringify(await agent.ok('read_notebook', NOTEBOOK))
      ).not.toContain('"state"');
    }
  }

  const stored = ({ world }: Scene) => sourcesOf(world.readNotebook('a.ipynb'));

  test('of a read gives the stored file, or says that it is frozen', () =>
    atEachStep('read_notebook', NOTEBOOK, result => {
      expect(result).toMatchObject(
        fate === 'freezes' && !result.success
          ? failure('SERVER_ERROR', /frozen/)
          : { cells: [{ source: 'print(1)' }, {}] }
      );
    }));

  test('of an edit leaves it where the result says, and nowhere else', () =>
    atEachStep('add_cell', ADD, ({ success, saved }, scene) => {
      const count = (sources: string[]) =>
        sources.filter(each => each === 'new').length;
      const inTab = count(scene.notebook!.sources);
      expect(count(stored(scene))).toBe(Number(!!saved));
      expect(Math.max(inTab, Number(!!saved))).toBe(Number(success));
    }));

  test('of a save says "saved" only of work that is in the file', () =>
    atEachStep('save_notebook', NOTEBOOK, ({ success }, scene) => {
      expect(stored(scene)[1]).toBe(success ? 'print(3)' : 'print(2)');
    }));

  test('of a run runs no cell twice, and none that is said to be skipped', () =>
    atEachStep('run_cell', ALL, ({ success, ran = 0, saved }, { world }) => {
      expect(world.executed).toHaveLength(success ? 2 : ran);
      if (saved && ran) {
        expect(world.readNotebook('a.ipynb').cells[0].outputs).toHaveLength(1);
      }
    }));
});

test('runs that are queued in a window go on when it closes', async () => {
  const { world, agent, window, release } = sceneWith(
    'open in another window',
    [WAIT, 'x = 6']
  );
  const pending = await agent.start('run_cell', ALL);
  const queued = await agent.start('run_code', code('x * 7'));
  world.closeWindow(window);
  expect(await release(pending)).toMatchObject({ ran: 2, saved: true });
  expect(await agent.settle(queued)).toMatchObject({ output: '42' });
});

test('a run outlives the window that its call came through', async () => {
  const { world, agent, printed } = sceneWith('closed', [WAIT, 'print(1)']);
  const pending = await agent.start('run_cell', ALL);
  world.closeWindow(world.page);
  world.openGate('go');
  expect(await world.newAgent(null).settle(pending)).toMatchObject({
    success: true,
    saved: true
  });
  expect(printed()).toEqual(['', '1\n']);
});

test('a window that never answers leaves a call pending, and holds up no other notebook', async () => {
  const { world, agent } = sceneWith('open in another window', ['x']);
  inTransit(world, 'updateNotebook', 'request', () => world.gate('thaw'));
  const pending = await agent.start('add_cell', ADD);
  await agent.ok('add_cell', {
    ...ADD,
    notebookPath: world.writeNotebook('b.ipynb', [])
  });
  world.openGate('thaw');
  expect(await agent.settle(pending)).toMatchObject({ success: true });
});

test('an edit is planned again if the user changes the cell while it is on its way', async () => {
  const { world, agent, rewrite, sources } = sceneWith(
    'open in another window',
    ['a = 1']
  );
  inTransit(world, 'updateNotebook', 'request', () =>
    rewrite(0, 'a = 1 # mine')
  );
  await agent.ok('edit_cell', replacing('c0', '1', '2'));
  expect(sources()).toEqual(['a = 2 # mine']);
});

test.each<[string, (scene: Scene) => void, string]>([
  ['rewritten', scene => scene.rewrite(0, 'a = 2'), 'STALE_CELL'],
  ['made read-only', scene => scene.restrict('read', 0), 'READ_ONLY']
])(
  'a cell that is %s while its run is on its way does not run',
  async (_, change, expected) => {
    const scene = sceneWith('open in another window', ['a = 1']);
    inTransit(scene.world, 'execute', 'request', () => change(scene));
    expect(await scene.agent.call('run_cell', ALL)).toMatchObject(
      failure(expected)
    );
    expect(scene.world.executed).toEqual([]);
  }
);

describe('with no window at all', () => {
  function alone() {
    const world = new World();
    world.closeWindow(world.page);
    return { world, agent: world.newAgent(null) };
  }

  test('notebooks, files and kernels work', async () => {
    const { world, agent } = alone();
    await agent.ok('create_notebook', {
      name: 'a',
      cells: [{ content: 'x = 41' }]
    });
    await agent.ok('add_cell', { ...NOTEBOOK, content: 'print(x + 1)' });
    expect(await agent.ok('run_cell', { ...ALL, save: true })).toMatchObject({
      ran: 2,
      saved: true
    });
    expect(world.readNotebook('a.ipynb').cells[1].outputs).toMatchObject([
      { text: '42\n' }
    ]);
    for (const tool of [
      'read_notebook',
      'save_notebook',
      'interrupt_kernel',
      'restart_kernel'
    ]) {
      await agent.ok(tool, NOTEBOOK);
    }
    await agent.ok('create_file', { fileName: 'a.txt', content: 'one' });
    await agent.ok('write_file', {
      filePath: 'a.txt',
      find: 'one',
      replace: 'two'
    });
    expect((await agent.ok('read_file', { filePath: 'a.txt' })).content).toBe(
      'two'
    );
    expect((await agent.ok('list_directory')).entries).toHaveLength(2);
    expect(await agent.command('list-kernelspecs')).toMatchObject({
      default: 'python3'
    });
    expect(await agent.ok('get_context')).toMatchObject({
      documents: [],
      dialogs: [],
      kernels: [NOTEBOOK]
    });
  });

  test('what needs a page says so', async () => {
    const { world, agent } = alone();
    const path = world.writeNotebook('a.ipynb', []);
    const needsPage = {
      success: false,
      error: expect.stringContaining('page')
    };
    expect(await agent.call('open_document', { path })).toMatchObject(
      needsPage
    );
    expect(await agent.command('notebook:run-cell')).toMatchObject(needsPage);
    expect(
      await agent.call('answer_dialog', { button: 'Cancel' })
    ).toMatchObject(failure('NOT_FOUND'));
  });
});
