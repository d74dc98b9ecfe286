import { ActivityState } from '../activity/activityState';
import { LIMITS } from '../core/limits';
import {
  ALL,
  cell,
  code,
  HOLDERS,
  replacing,
  sceneWith,
  WAIT
} from './support/underway';
import { finish, idle, pass } from './support/world';

describe('the log', () => {
  test('has each call with its agent, outcome, cell and code', async () => {
    const {
      world,
      agent,
      notebookPath: path
    } = sceneWith('closed', ['x', 'y']);
    await agent.ok('edit_cell', replacing('c1', 'y', 'z'));
    await agent.call('read_cell', cell('nonsense'));
    await world
      .newAgent(null, { agent: 'Bo' })
      .ok('run_code', code('print(1)'));
    await agent.call('no_such_tool');
    expect(world.activity.log).toMatchObject([
      {
        tool: 'edit_cell',
        agent: 'Agent',
        path,
        cellId: 'c1',
        outcome: 'success'
      },
      { tool: 'read_cell', path, outcome: 'NOT_FOUND' },
      { tool: 'run_code', agent: 'Bo', detail: 'print(1)', outcome: 'success' },
      { tool: 'no_such_tool', outcome: 'NOT_FOUND' }
    ]);
  });

  test('has a pending call as under way until it ends, and a wait for it as over', async () => {
    const { world, agent } = sceneWith('closed', [`${WAIT}\n1 // 0`]);
    const { pendingId } = await agent.start('run_cell', ALL);
    await agent.start('wait_for_result', { pendingId });
    const outcomes = () => world.activity.log.map(({ outcome }) => outcome);
    expect(outcomes()).toEqual([undefined, 'pending']);
    world.openGate('go');
    await pass(100);
    expect(outcomes()).toEqual(['EXECUTION_ERROR', 'pending']);
    const [{ startedAt, endedAt }] = world.activity.log;
    expect(endedAt! - startedAt).toBeGreaterThanOrEqual(40_000);
  });

  test('drops other calls before one that can be undone', async () => {
    const { world, agent, notebookPath } = sceneWith('closed', ['x']);
    await agent.ok('edit_cell', replacing('c0', 'x', 'y'));
    for (let i = 0; i < LIMITS.loggedCalls + 5; i++) {
      await agent.send('no_such_tool');
    }
    await idle();
    expect(world.activity.log).toHaveLength(LIMITS.loggedCalls);
    expect(world.activity.undoable(notebookPath)).toHaveLength(1);
  });
});

describe.each(HOLDERS)('in a notebook that is %s', place => {
  test('edits leave one mark and a band, which are not in the file', async () => {
    const { world, agent, notebookPath } = sceneWith(place, ['a = 1\nb = 2']);
    const { activity, engine } = world;
    await agent.ok('edit_cell', replacing('c0', '1', '10'));
    await world
      .newAgent(null, { agent: 'Bo' })
      .ok('edit_cell', replacing('c0', '2', '20'));
    expect(activity.cell(notebookPath, 'c0').mark).toMatchObject({
      agent: 'Bo',
      edit: {
        before: { cell: { source: 'a = 1\nb = 2' } },
        after: { cell: { source: 'a = 10\nb = 20' } }
      }
    });
    expect(activity.notebook(notebookPath).changedBy).toEqual(['Agent', 'Bo']);
    await agent.ok('save_notebook', { notebookPath });
    expect(world.storage.read(notebookPath)).not.toMatch(/webmcp|Agent|Bo/);

    await engine.owner.clearMark(notebookPath, 'c0');
    await engine.owner.dismissBand(notebookPath);
    await idle();
    expect([
      activity.cell(notebookPath, 'c0').mark,
      activity.notebook(notebookPath).changedBy
    ]).toEqual([undefined, []]);
    expect(activity.undoable(notebookPath)).toHaveLength(2);
  });

  test('only a cell that the kernel has begun is marked as running, and then as run', async () => {
    const { world, agent, notebookPath, release } = sceneWith(place, [
      `${WAIT}\n1 // 0`,
      '2'
    ]);
    const cells = () =>
      ['c0', 'c1'].map(id => world.activity.cell(notebookPath, id));
    const pending = await agent.start('run_cell', ALL);
    expect(cells().map(({ running }) => running?.agent)).toEqual([
      'Agent',
      undefined
    ]);
    await release(pending);
    expect(cells().map(({ running, mark }) => running ?? mark)).toEqual([
      { agent: 'Agent', ran: true },
      undefined
    ]);
    expect(world.activity.notebook(notebookPath).lastRun).toEqual({
      cellId: 'c0',
      status: 'error'
    });
  });
});

test("the user's run clears the mark, and is the last run in the context", async () => {
  const { world, agent, notebook, notebookPath } = sceneWith('open', ['1']);
  await agent.ok('run_cell', replacing('c0', '1', '2'));
  await notebook!.run(0);
  await idle();
  expect(world.activity.cell(notebookPath, 'c0').mark).toBeUndefined();
  expect((await agent.ok('get_context')).documents[0].lastRun).toEqual({
    cellId: 'c0',
    status: 'ok'
  });
});

test("a mark's diff leaves out what the user wrote between two edits", async () => {
  const { world, agent, notebookPath, rewrite } = sceneWith('closed', ['a']);
  await agent.ok('edit_cell', replacing('c0', 'a', 'b'));
  rewrite(0, 'b mine');
  await agent.ok('edit_cell', replacing('c0', 'b', 'c'));
  expect(
    world.activity.cell(notebookPath, 'c0').mark!.edit!.before!.cell.source
  ).toBe('b mine');
});

test('a window that comes later gets the state that the others have', async () => {
  const { world, agent } = sceneWith('open', ['pass', 'x']);
  await agent.start('run_cell', replacing('c0', 'pass', WAIT));
  world.state.setSettings({ reviewEdits: true });
  await agent.start('edit_cell', replacing('c1', 'x', 'y'));
  const late = new ActivityState();
  (await world.engine.activity()).forEach(update => late.apply(update));
  expect(late.proposals).toHaveLength(1);
  expect(late.snapshot()).toEqual(world.activity.snapshot());
});

test('after a reload nothing is shown as under way, and marks stay', async () => {
  const { world, agent, notebookPath } = sceneWith('open', [WAIT]);
  await agent.start('run_cell', ALL);
  world.restartEngine();
  expect(world.activity.log).toMatchObject([{ outcome: 'SERVER_ERROR' }]);
  expect(world.activity.cell(notebookPath, 'c0')).toMatchObject({
    running: undefined,
    mark: { ran: true }
  });
});

test('a link in the panel opens its notebook, or says why not', async () => {
  const { world, notebookPath } = sceneWith('closed', ['x']);
  const show = (windowId: string, cellId: string) =>
    finish(world.engine.owner.show(windowId, notebookPath, cellId));
  expect(await show(world.page.id, 'c0')).toBe('shown');
  expect(world.page.documents).toMatchObject([{ path: notebookPath }]);
  expect(await show(world.page.id, 'gone')).toBe('noSuchCell');
  expect(await show(world.openWindow().id, 'c0')).toBe('otherWindow');
});
