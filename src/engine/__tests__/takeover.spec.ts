import type { MemoryNotebook } from '../../hosts/memory/notebook';
import type { MemoryWindow } from '../../hosts/memory/window';
import type { CellSpec } from './support/notebookJson';
import { withJoinedText } from './support/notebookJson';
import type { Result } from './support/world';
import { finish, pass, READ_ONLY, World } from './support/world';

const notebookPath = 'a.ipynb';
const ALL = { notebookPath, all: true };
const SLOW = 'print(1)\nwait_for("a")\nprint(2)\nwait_for("b")\nprint(3)';
const CELLS = [SLOW, 'print(4)', 'print(5)'];
const PRINTED = ['1\n2\n3\n', '4\n', '5\n'];

function printedIn(json: Result): string[] {
  return json.cells.map(({ outputs }: Result) =>
    outputs.map(({ text }: Result) => text ?? '').join('')
  );
}

function shownIn(notebook: MemoryNotebook): string[] {
  return printedIn(withJoinedText(JSON.parse(notebook.text)));
}

/** A notebook that is open in a window, and an agent that needs none. */
function sceneWith(cells: CellSpec[] = CELLS, world = new World()) {
  world.writeNotebook(notebookPath, cells);
  const window = world.openWindow();
  return {
    world,
    window,
    notebook: window.openNotebook(notebookPath),
    agent: world.newAgent(null),
    stored: () => printedIn(world.readNotebook(notebookPath))
  };
}

type Scene = ReturnType<typeof sceneWith>;

/** A frozen page takes no request, and answers none that it has taken. */
function freeze(world: World, window: MemoryWindow): () => void {
  const { inTransit } = world;
  window.isFrozen = true;
  world.inTransit = (call, direction, ...rest) =>
    direction === 'answer' && window.isFrozen
      ? world.gate('thaw')
      : inTransit(call, direction, ...rest);
  return () => {
    window.isFrozen = false;
    world.openGate('thaw');
  };
}

/** Each gives the way back, if there is one. */
const FATES: [string, (scene: Scene) => void | (() => void)][] = [
  ['closes', ({ world, window }) => world.closeWindow(window)],
  ['closes the notebook', ({ notebook }) => notebook.close()],
  ['freezes', ({ world, window }) => freeze(world, window)],
  ['is cut off', ({ world, window }) => world.cutOff(window)]
];

describe.each(FATES)('when the page %s', (fate, strike) => {
  test('the output goes on into the file, and the other cells run', async () => {
    const scene = sceneWith();
    const { world, agent, notebook, stored } = scene;
    const pending = await agent.start('run_cell', ALL);
    const comeBack = strike(scene);
    await pass(10_000);
    expect(stored()).toEqual(['1\n', '', '']);
    world.openGate('a');
    await pass(5000);
    expect(stored()).toEqual(['1\n2\n', '', '']);
    world.openGate('b');
    expect(await agent.settle(pending)).toMatchObject({
      success: true,
      ran: 3,
      saved: true,
      cells: [{ output: '2\n3' }, { output: '4' }, { output: '5' }]
    });
    expect(stored()).toEqual(PRINTED);
    expect(world.executed).toEqual(CELLS);
    const { cells } = world.readNotebook(notebookPath);
    expect(cells.map((c: Result) => c.execution_count)).toEqual([1, 2, 3]);
    if (comeBack) {
      comeBack();
      await pass(5000);
      expect([shownIn(notebook), stored()]).toEqual([PRINTED, PRINTED]);
      await agent.ok('run_cell', { notebookPath, cellId: 'c1' });
    }
  });

  test('an error in the running cell stops the run', async () => {
    const scene = sceneWith(['wait_for("a")\nraise Oops("why")', 'print(4)']);
    const pending = await scene.agent.start('run_cell', ALL);
    strike(scene);
    scene.world.openGate('a');
    expect(await scene.agent.settle(pending)).toMatchObject({
      code: 'EXECUTION_ERROR',
      errorName: 'Oops',
      errorValue: 'why',
      failedCellId: 'c0',
      skipped: ['c1']
    });
  });

  test('the cell can be interrupted, and a restart is told', async () => {
    for (const [tool, code] of [
      ['interrupt_kernel', 'EXECUTION_ERROR'],
      ['restart_kernel', 'KERNEL_RESTARTED']
    ]) {
      const scene = sceneWith();
      const { agent, stored } = scene;
      const pending = await agent.start('run_cell', ALL);
      strike(scene);
      await pass(10_000);
      await agent.ok(tool, { notebookPath });
      expect(await agent.settle(pending)).toMatchObject({ code, ran: 1 });
      expect(stored()).toEqual(['1\n', '', '']);
    }
  });

  test('loose code still gives its output', async () => {
    const scene = sceneWith();
    const { world, agent } = scene;
    const code = 'wait_for("a")\nprint(7)';
    const pending = await agent.start('run_code', { notebookPath, code });
    strike(scene);
    world.openGate('a');
    expect(await agent.settle(pending)).toEqual({ success: true, output: '7' });
  });

  test("the user's own cells keep their output, and the kernel is then let go", async () => {
    const scene = sceneWith([{ source: SLOW, ...READ_ONLY }, 'print(4)']);
    const { world, agent, window, notebook, stored } = scene;
    await agent.ok('read_notebook', { notebookPath });
    await pass(1000);
    void notebook.run(0);
    void notebook.run(1);
    await pass(1000);
    const comeBack = strike(scene);
    world.openGate('a');
    await pass(10_000);
    expect(stored()).toEqual(['1\n2\n', '']);
    world.openGate('b');
    await pass(5000);
    expect(stored()).toEqual(PRINTED.slice(0, 2));
    if (comeBack) {
      comeBack();
      await pass(5000);
      expect(shownIn(notebook)).toEqual(PRINTED.slice(0, 2));
    }
    world.closeWindow(window);
    await pass(5000);
    expect([world.kernels.isInUse, world.keptAlive]).toEqual([false, 0]);
  });

  test('at any step, no cell runs twice, and every line is kept once', async () => {
    const cells = ['print(1)', 'print(1)', 'print(2)'];
    const outcomes = new Set<string>();
    for (let step = 0; ; step++) {
      const scene = sceneWith(cells);
      const { world, agent, stored } = scene;
      let messages = 0;
      let where = '';
      world.inTransit = ({ path }, direction) => {
        if (messages++ === step) {
          where = `${step}: ${path.join('.')} ${direction}`;
          strike(scene);
        }
      };
      const result = await agent.settle(await agent.call('run_cell', ALL));
      if (!where) {
        break;
      }
      world.inTransit = () => undefined;
      const ran = result.ran ?? 0;
      outcomes.add(result.error ?? 'done');
      expect([where, world.executed]).toEqual([where, cells.slice(0, ran)]);
      if (ran) {
        expect([where, stored()]).toEqual([
          where,
          ['1\n', '1\n', '2\n'].map((text, i) => (i < ran ? text : ''))
        ]);
      }
      // A page that is frozen before the run begins is reported.
      if (fate !== 'freezes' || ran) {
        expect([where, result]).toMatchObject([where, { ran: 3 }]);
      }
    }
    expect(outcomes).toContain('done');
  });
});

test('a cell whose page went before it said which request that is, is found by its code', async () => {
  const scene = sceneWith(['print(1)', 'print(1)', 'print(2)']);
  const { world, agent, window, stored } = scene;
  let sent = 0;
  const { connections } = window.kernels;
  const execute = connections.execute.bind(connections);
  connections.execute = (...args) => {
    if (++sent === 2) {
      world.cutOff(window);
    }
    return execute(...args);
  };
  expect(await agent.ok('run_cell', ALL)).toMatchObject({ ran: 3 });
  expect([sent, world.executed.length]).toEqual([2, 3]);
  expect(stored()).toEqual(['1\n', '1\n', '2\n']);
});

test('a cell that may yet be delivered is not sent again, and that is said', async () => {
  const { world, agent, window } = sceneWith(['print(1)', 'print(2)']);
  window.kernels.connections.execute = () => {
    world.cutOff(window);
    return new Promise(() => undefined);
  };
  expect(await agent.call('run_cell', ALL)).toMatchObject({
    code: 'SERVER_ERROR',
    error: expect.stringContaining('not known whether the code ran')
  });
  expect(world.executed).toEqual([]);
});

test('a page whose kernel connection drops for a moment gets the lines that it missed', async () => {
  const { world, agent, window, notebook } = sceneWith();
  const pending = await agent.start('run_cell', ALL);
  window.kernels.isCut = true;
  world.openGate('a');
  await pass(0);
  window.kernels.isCut = false;
  await finish(notebook.kernel!.connection.reconnect());
  world.openGate('b');
  expect(await agent.settle(pending)).toMatchObject({ success: true, ran: 3 });
  expect(shownIn(notebook)).toEqual(PRINTED);
});

test('a cell does not run if only the page that has gone had its text', async () => {
  const { world, agent, window, notebook } = sceneWith();
  notebook.edit(1, 'print(40)');
  notebook.autosave = async () => 'usersEdits';
  const pending = await agent.start('run_cell', ALL);
  world.closeWindow(window);
  ['a', 'b'].forEach(gate => world.openGate(gate));
  expect(await agent.settle(pending)).toMatchObject({
    code: 'STALE_CELL',
    skipped: ['c1', 'c2']
  });
  expect(world.executed).toEqual([SLOW]);
});

test('a cell that a frozen page has restricted does not run from the file', async () => {
  const { world, agent, window, notebook } = sceneWith();
  const pending = await agent.start('run_cell', ALL);
  notebook.setAccess('read', 1);
  freeze(world, window);
  ['a', 'b'].forEach(gate => world.openGate(gate));
  expect(await agent.settle(pending)).toMatchObject({ code: 'SERVER_ERROR' });
  expect(world.executed).toEqual([SLOW]);
});

test('a page that opens during a run shows it live, and sends the later cells', async () => {
  const { world, agent, window } = sceneWith();
  const pending = await agent.start('run_cell', ALL);
  world.closeWindow(window);
  const notebook = world.openWindow().openNotebook(notebookPath);
  const send = jest.spyOn(notebook, 'send');
  world.openGate('a');
  await pass(3000);
  expect(shownIn(notebook)).toEqual(['1\n2\n', '', '']);
  expect(notebook.cell(0).executionState).toBe('running');
  expect(world.activity.cell(notebookPath, 'c0').running).toBeDefined();
  world.openGate('b');
  expect(await agent.settle(pending)).toMatchObject({ success: true, ran: 3 });
  await pass(2000);
  expect(shownIn(notebook)).toEqual(PRINTED);
  expect(notebook.cell(0).executionState).toBe('idle');
  expect(send.mock.calls.map(([id]) => id)).toEqual(['c1', 'c2']);
});

test('a cell that was asking for input when its page went says so', async () => {
  const { world, agent, window, notebook } = sceneWith(['input("Name?")']);
  // As JupyterLab sends it, which leaves the prompt to the user.
  notebook.send = (cellId, code) => {
    const { connection } = notebook.kernel!;
    const { done } = connection.requestExecute({ code }, true, { cellId });
    const outcome = done.then(() => ({ status: 'ok' as const }));
    return { outcome, outputs: () => [], cancel: () => undefined };
  };
  const { pendingId } = await agent.start('run_cell', ALL);
  world.closeWindow(window);
  const pending = await agent.start('wait_for_result', { pendingId });
  expect(pending.message).toMatch(/^It waits in input.*interrupt_kernel/);
  await agent.ok('interrupt_kernel', { notebookPath });
  expect(await agent.settle(pending)).toMatchObject({
    errorName: 'KeyboardInterrupt'
  });
});

test("the user's cell keeps its output in a page that opened after the agent's work", async () => {
  const { world, agent, window, stored } = sceneWith();
  world.closeWindow(window);
  await agent.ok('read_notebook', { notebookPath });
  await pass(1000);
  await world.kernels.shutDown(notebookPath);
  const later = world.openWindow();
  const notebook = later.openNotebook(notebookPath, { kernel: false });
  await pass(1000);
  await later.kernels.start(notebookPath, 'python3');
  await pass(1000);
  void notebook.run(0);
  await pass(1000);
  world.closeWindow(later);
  ['a', 'b'].forEach(gate => world.openGate(gate));
  await pass(5000);
  expect(stored()).toEqual([PRINTED[0], '', '']);
});

test('the output of a cell on show reaches the file as it comes', async () => {
  const { world, agent, notebook, stored } = sceneWith();
  // As in JupyterLab, where more text in a stream is no edit.
  const describe = notebook.describe.bind(notebook);
  notebook.describe = () => ({ ...describe(), edited: false });
  await agent.start('run_cell', ALL);
  world.openGate('a');
  await pass(5000);
  expect(stored()).toEqual(['1\n2\n', '', '']);
  const { last_modified } = world.storage.stat(notebookPath)!;
  await pass(10_000);
  expect(world.storage.stat(notebookPath)).toMatchObject({ last_modified });
});

test('slow saves take at most a tenth of a run', async () => {
  const lines = Array.from(
    { length: 200 },
    (_, i) => `wait_for("${i}")\nprint(${i})`
  );
  const { world, agent, window, stored } = sceneWith([lines.join('\n')]);
  world.closeWindow(window);
  const pending = await agent.start('run_cell', ALL);
  let saves = 0;
  const save = world.storage.save.bind(world.storage);
  world.storage.save = async (...args) => {
    saves++;
    await new Promise(resolve => setTimeout(resolve, 2000));
    return save(...args);
  };
  for (const index of lines.keys()) {
    world.openGate(`${index}`);
    await pass(index < 199 ? 1000 : 0);
  }
  // Of two seconds each, in 200; the last one ends the run.
  expect(saves).toBeGreaterThanOrEqual(9);
  expect(saves).toBeLessThanOrEqual(11);
  await agent.settle(pending);
  expect(stored()).toEqual([lines.map((_, i) => `${i}\n`).join('')]);
});

test('the engine does not listen where no agent has worked, or kernels live in their page', async () => {
  const untouched = sceneWith();
  await untouched.agent.ok('list_directory');
  void untouched.notebook.run(0);
  const lite = sceneWith(CELLS, new World({ lite: true }));
  await lite.agent.start('run_cell', ALL);
  await pass(1000);
  expect([untouched, lite].map(({ world }) => world.kernels.isInUse)).toEqual([
    false,
    false
  ]);
});

test('a run that waits behind one whose answer was lost still runs', async () => {
  const world = new World();
  const agent = world.newAgent(null);
  world.writeNotebook(notebookPath, CELLS);
  const first = await agent.start('run_cell', { notebookPath, cellId: 'c0' });
  const kernel = world.server.sessions.get(notebookPath)!;
  const { health } = world.kernels.watch(kernel);
  world.kernels.isCut = true;
  health.lose('unreachable');
  expect(await agent.settle(first)).toMatchObject({ code: 'SERVER_ERROR' });
  world.openGate('a');
  world.openGate('b');
  await pass(0);
  world.kernels.isCut = false;
  const next = await agent.start('run_cell', { notebookPath, cellId: 'c1' });
  health.lose('unanswered');
  expect(await agent.settle(next)).toMatchObject({
    success: true,
    cells: [{ output: '4' }]
  });
});
