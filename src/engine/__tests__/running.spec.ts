import {
  ALL,
  cell,
  code,
  failure,
  replacing,
  sceneWith,
  WAIT
} from './support/underway';
import type { Result } from './support/world';
import { pass, PLACES, streamOutput, World } from './support/world';

describe.each(PLACES)('in a notebook that is %s', place => {
  test('a run stops at the first error, and names what it skipped', async () => {
    const earlier = {
      source: 'n = 3',
      execution_count: 9,
      outputs: [streamOutput('earlier\n')]
    };
    const { world, agent, live } = sceneWith(place, [
      'print(1)',
      '1 + 1',
      '1 // 0',
      earlier,
      'n += 1',
      'n += 10'
    ]);
    const result = await agent.call('run_cell', ALL);
    expect(result).toMatchObject({
      code: 'EXECUTION_ERROR',
      errorName: 'ZeroDivisionError',
      errorValue: expect.stringContaining('by zero'),
      ran: 3,
      failedCellId: 'c2',
      skipped: ['c3', 'c4', 'c5'],
      saved: true,
      cells: [
        { id: 'c0', output: '1' },
        { id: 'c1', output: '2' },
        { id: 'c2', output: expect.stringContaining('ZeroDivisionError') }
      ]
    });
    expect(world.executed).toHaveLength(3);
    expect(live().cells.slice(0, 4)).toMatchObject([
      { execution_count: 1, outputs: [{ text: '1\n' }] },
      { execution_count: 2 },
      { outputs: [{ ename: 'ZeroDivisionError' }] },
      earlier
    ]);

    const { sourceHash } = result.cells[2];
    expect(
      (
        await agent.ok('run_cell', {
          ...cell('c2'),
          sourceHash,
          content: '4 // 2'
        })
      ).cells
    ).toEqual([{ id: 'c2', sourceHash: expect.any(String), output: '2' }]);
    expect(
      await agent.ok('run_cell', {
        ...ALL,
        fromCellId: 'c3',
        skipCellIds: ['c5']
      })
    ).toMatchObject({ ran: 2 });
    expect((await agent.ok('run_code', code('n'))).output).toBe('4');
  });

  test('a cell tagged raises-exception does not stop the run', async () => {
    const { agent } = sceneWith(place, [
      { source: 'raise ValueError', metadata: { tags: ['raises-exception'] } },
      '2'
    ]);
    expect(await agent.ok('run_cell', ALL)).toMatchObject({ ran: 2 });
  });

  test('a running or queued cell says so, stays where it is, and holds up no other call', async () => {
    const { agent, notebookPath, release } = sceneWith(place, [
      WAIT,
      'print("next")',
      'other'
    ]);
    const first = await agent.start('run_cell', cell('c0'));
    const queued = await agent.start('run_cell', cell('c1'));
    expect(first).toMatchObject({ cellId: 'c0', message: 'Running.' });
    expect(queued).toMatchObject({
      cellId: 'c1',
      queuedBehind: 'c0',
      message: expect.stringContaining('Queued')
    });
    const read = async (): Promise<Result[]> =>
      (await agent.ok('read_notebook', { notebookPath })).cells;
    const cells = await read();
    expect(cells.map(({ state }) => state)).toEqual([
      'running',
      'queued',
      undefined
    ]);
    await agent.ok('edit_cell', replacing('c2', 'other', 'edited'));
    for (const { id, sourceHash } of cells.slice(0, 2)) {
      expect(
        await agent.call('delete_cell', { ...cell(id), sourceHash })
      ).toMatchObject(failure('CONFLICT'));
      expect(
        await agent.call('edit_cell', { ...cell(id), position: 'end' })
      ).toMatchObject(failure('CONFLICT'));
    }

    expect((await release(queued)).cells[0].output).toBe('next');
    await agent.ok('edit_cell', replacing('c1', 'next', 'new'));
    expect(
      (await read()).map(({ state, outdated }) => state ?? outdated)
    ).toEqual([undefined, true, undefined]);
  });

  test('loose code shares the variables, and leaves no trace in the notebook', async () => {
    const { world, agent, notebookPath, live } = sceneWith(place, [
      'x = 41',
      'x'
    ]);
    await agent.ok('run_cell', cell('c0'));
    const before = live();
    expect(await agent.ok('run_code', code('x + 1'))).toEqual({
      success: true,
      output: '42'
    });
    const kernelId = world.server.at(notebookPath)!.id;
    expect((await agent.ok('run_code', { kernelId, code: 'x' })).output).toBe(
      '41'
    );
    expect(live()).toEqual(before);
    await agent.ok('run_cell', cell('c1'));
    expect(live().cells[1].execution_count).toBe(2);
  });

  test("a later cell updates a display, but an earlier run's outputs do not come back", async () => {
    const { agent, live } = sceneWith(place, [
      'n += 1\nprint("gone")\nclear_output()\ndisplay("old", display_id="d")\nprint(n)',
      'update_display("new", display_id="d")'
    ]);
    await agent.ok('run_code', code('n = 0'));
    await agent.ok('run_cell', cell('c0'));
    await agent.ok('run_cell', cell('c0'));
    await pass(2000);
    expect(live().cells[0].execution_count).toBe(2);
    await agent.ok('run_cell', cell('c1'));
    await pass(2000);
    expect(live().cells[0]).toMatchObject({
      execution_count: 2,
      outputs: [{ data: { 'text/plain': "'new'" } }, { text: '2\n' }]
    });
  });

  test('a run is stored whether it succeeds or not', async () => {
    const { world, agent, notebookPath } = sceneWith(place, [
      'print(1)',
      '1 // 0'
    ]);
    expect(await agent.call('run_cell', { ...ALL, save: true })).toMatchObject({
      saved: true
    });
    expect(
      await agent.ok('run_cell', { ...cell('c0'), save: true })
    ).toMatchObject({ saved: true });
    expect(world.readNotebook(notebookPath).cells[0]).toMatchObject({
      execution_count: 3,
      outputs: [{ text: '1\n' }]
    });
  });

  test('a running cell that is deleted gives its outputs to no cell like it', async () => {
    const source = `${WAIT}\nprint("new")`;
    const { agent, remove, release, printed } = sceneWith(place, [
      source,
      { source, outputs: [streamOutput('old')] }
    ]);
    const pending = await agent.start('run_cell', cell('c0'));
    remove(0);
    expect(await release(pending)).toMatchObject(
      place === 'closed'
        ? { saved: false, note: expect.stringContaining('not stored: c0') }
        : failure('ABORTED', /deleted/)
    );
    expect(printed()).toEqual(['old']);
  });
});

test('a notebook is created, run and saved in two calls', async () => {
  const world = new World();
  const cells = [2, 3].map(n => ({ content: `print(${n} * ${n})` }));
  await world.agent.ok('create_notebook', { name: 'a', cells });
  expect(
    await world.agent.ok('run_cell', { ...ALL, save: true })
  ).toMatchObject({ ran: 2, saved: true });
  expect(world.readNotebook('a.ipynb').cells).toMatchObject([
    { outputs: [{ text: '4\n' }] },
    { outputs: [{ text: '9\n' }] }
  ]);
  expect(world.server.running).toHaveLength(1);
});

describe('the run of a closed notebook', () => {
  test('drops the times of an earlier run', async () => {
    const execution = { 'shell.execute_reply': '2020-01-01T00:00:00Z' };
    const metadata = { execution, tags: ['mine'] };
    const { agent, cells } = sceneWith('closed', [
      { source: '1', metadata },
      { metadata }
    ]);
    await agent.ok('run_cell', cell('c0'));
    expect(cells().map(each => each.metadata)).toEqual([
      { tags: ['mine'] },
      metadata
    ]);
  });

  test('stores outputs as it goes, and keeps the engine alive until all are stored', async () => {
    const { world, agent, release, printed } = sceneWith('closed', [
      'print(1)',
      WAIT
    ]);
    const pending = await agent.start('run_cell', ALL);
    expect([printed(), world.keptAlive]).toEqual([['1\n', ''], 1]);
    await release(pending);
    expect(world.keptAlive).toBe(0);
  });

  test('stores outputs only in the cells that a rewrite from outside left alone', async () => {
    const { world, agent, release, printed } = sceneWith('closed', [
      `print("a")\nwait_for("a")`,
      `print("b")\n${WAIT}`
    ]);
    const pending = await agent.start('run_cell', ALL);
    world.writeNotebook('a.ipynb', ['theirs', `print("b")\n${WAIT}`, 'added']);
    await pass(100);
    world.openGate('a');
    expect(await release(pending)).toMatchObject({
      success: true,
      saved: false,
      note: expect.stringContaining('not stored: c0.'),
      cells: [{ outdated: true }, { output: 'b' }]
    });
    expect(printed()).toEqual(['', 'b\n', '']);
  });

  test('gives no outputs to a like cell where the format stores no ids', async () => {
    const source = `${WAIT}\nprint("new")`;
    const { agent, notebookPath, remove, release, printed } = sceneWith(
      'closed',
      [source, { source, outputs: [streamOutput('old')] }],
      { nbformat_minor: 4 }
    );
    const [{ id }] = (await agent.ok('read_notebook', { notebookPath })).cells;
    const pending = await agent.start('run_cell', cell(id));
    remove(0);
    expect(await release(pending)).toMatchObject({ saved: false });
    expect(printed()).toEqual(['old']);
  });

  test.each([4, 5])(
    'loses no output and no edit if the notebook opens (nbformat 4.%i)',
    async nbformat_minor => {
      const { world, agent, notebookPath, release } = sceneWith(
        'closed',
        [
          `print("slow")\n${WAIT}\nprint("done")`,
          'print(2)',
          { cell_type: 'raw', source: 'x' }
        ],
        { nbformat_minor }
      );
      const pending = await agent.start('run_cell', ALL);
      world.openWindow().openNotebook(notebookPath).edit(2, 'mine');
      expect(await release(pending)).toMatchObject({
        success: true,
        saved: true
      });
      expect(world.readNotebook(notebookPath).cells).toMatchObject([
        { outputs: [{ text: 'slow\ndone\n' }] },
        { outputs: [{ text: '2\n' }] },
        { source: 'mine' }
      ]);
    }
  );

  test('follows the renaming of its folder', async () => {
    const world = new World();
    const notebookPath = world.writeNotebook('old/a.ipynb', [
      WAIT,
      'print(42)'
    ]);
    const pending = await world.agent.start('run_cell', {
      notebookPath,
      all: true
    });
    world.page.rename('old', 'new');
    expect((await world.agent.ok('get_context')).pending).toMatchObject([
      { path: 'new/a.ipynb' }
    ]);
    world.openGate('go');
    expect(await world.agent.settle(pending)).toMatchObject({
      success: true,
      saved: true
    });
    expect(world.readNotebook('new/a.ipynb').cells[1].outputs).toMatchObject([
      { text: '42\n' }
    ]);
    expect(world.storage.stat('old')).toBeUndefined();
  });
});
