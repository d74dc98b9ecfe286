import type { Scene } from './support/underway';
import {
  ALL,
  beforeStorage,
  cell,
  code,
  failure,
  HOLDERS,
  replacing,
  sceneWith,
  WAIT
} from './support/underway';
import { pass, streamOutput } from './support/world';

type Change = [what: string, change: (scene: Scene) => unknown, code: string];

const setting = (settings: object) => (scene: Scene) =>
  scene.world.state.setSettings(settings);

const OF_ALL_CODE: Change[] = [
  ['execution becomes "none"', setting({ execution: 'none' }), 'BLOCKED'],
  ['its tool is disabled', setting({ disabledTools: ['run_*'] }), 'BLOCKED'],
  [
    'its command is blocked',
    setting({ blockedCommands: ['jupyter-webmcp:run-*'] }),
    'BLOCKED'
  ],
  [
    'the notebook becomes read-only',
    scene => scene.restrict('read'),
    'READ_ONLY'
  ],
  ['the notebook is hidden', scene => scene.restrict('none'), 'NOT_FOUND']
];

const OF_CELLS: Change[] = [
  ['it becomes read-only', scene => scene.restrict('read', 1), 'READ_ONLY'],
  ['it is hidden', scene => scene.restrict('none', 1), 'NOT_FOUND'],
  ['it is deleted', scene => scene.remove(1), 'NOT_FOUND'],
  [
    'an agent edits it',
    ({ agent }) => agent.ok('edit_cell', replacing('c1', 'prod', 'test')),
    'STALE_CELL'
  ]
];

describe.each(HOLDERS)('in a notebook that is %s', place => {
  test.each([...OF_ALL_CODE, ...OF_CELLS])(
    'a queued cell does not run once %s',
    async (_, change, expected) => {
      const scene = sceneWith(place, [WAIT, 'drop = "prod"', 'last = 1']);
      const pending = await scene.agent.start('run_cell', ALL);
      await change(scene);
      expect(await scene.release(pending)).toMatchObject(failure(expected));
      expect(scene.world.executed).toEqual([WAIT]);
    }
  );

  test.each<Change>([
    ...OF_ALL_CODE,
    ['execution becomes "cells"', setting({ execution: 'cells' }), 'BLOCKED']
  ])('queued loose code does not run once %s', async (_, change, expected) => {
    const scene = sceneWith(place, [WAIT]);
    await scene.agent.start('run_cell', ALL);
    const pending = await scene.agent.start('run_code', code('x = 1'));
    await change(scene);
    expect(await scene.release(pending)).toMatchObject(failure(expected));
    expect(scene.world.executed).toEqual([WAIT]);
  });

  test('a queued cell that someone rewrites gives its new text', async () => {
    const { world, agent, rewrite, release } = sceneWith(place, [
      WAIT,
      'x = 1'
    ]);
    const pending = await agent.start('run_cell', ALL);
    rewrite(1, 'x = 2');
    const result = await release(pending);
    expect(result).toMatchObject({
      code: 'STALE_CELL',
      source: 'x = 2',
      skipped: ['c1']
    });
    await agent.ok('run_cell', {
      ...cell('c1'),
      sourceHash: result.sourceHash
    });
    expect(world.executed).toEqual([WAIT, 'x = 2']);
  });

  test('a cell that is hidden while it runs is in no later result', async () => {
    const { world, agent, restrict, release } = sceneWith(place, [
      `wait_for("a")\nprint("secret")\n${WAIT}\nraise ValueError("secret")`
    ]);
    const pending = await agent.start('run_cell', ALL);
    restrict('none', 0);
    world.openGate('a');
    const { pendingId } = pending;
    const results = [
      await agent.start('wait_for_result', { pendingId }),
      await release(pending)
    ];
    expect(results[1].code).toBe('EXECUTION_ERROR');
    expect(JSON.stringify(results)).not.toContain('secret');
  });

  test('Pause holds queued cells and code back, and they are checked when it ends', async () => {
    const { world, agent, rewrite } = sceneWith(place, [
      WAIT,
      'a = 1',
      'b = 1'
    ]);
    const cells = await agent.start('run_cell', ALL);
    const loose = await agent.start('run_code', code('c = 1'));
    world.state.setPaused(true);
    world.openGate('go');
    await pass(5000);
    expect(world.executed).toEqual([WAIT]);
    rewrite(2, 'b = 2');
    world.state.setPaused(false);
    expect(await agent.settle(cells)).toMatchObject({
      code: 'STALE_CELL',
      skipped: ['c2']
    });
    await agent.settle(loose);
    expect(world.executed).toEqual([WAIT, 'a = 1', 'c = 1']);
  });

  test("a failed cell drops other calls' queued cells, but not their loose code", async () => {
    const { world, agent, release } = sceneWith(place, [
      `${WAIT}\n1 // 0`,
      'x = 1'
    ]);
    await agent.start('run_cell', cell('c0'));
    const queued = await agent.start('run_cell', cell('c1'));
    const loose = await agent.start('run_code', code('6 * 7'));
    expect(await release(queued)).toMatchObject(failure('ABORTED', /dropped/));
    expect((await agent.settle(loose)).output).toBe('42');
    expect(world.executed).not.toContain('x = 1');
  });

  test('failed loose code drops no cell', async () => {
    const { agent, release } = sceneWith(place, ['6 * 7']);
    await agent.start('run_code', code(`${WAIT}\n1 // 0`));
    expect(await release(await agent.start('run_cell', ALL))).toMatchObject({
      cells: [{ output: '42' }]
    });
  });

  test('runs take turns in the order of their calls', async () => {
    const { world, agent, release } = sceneWith(place, [WAIT, '1', '2']);
    await agent.start('run_cell', {
      notebookPath: 'a.ipynb',
      cellIds: ['c0', 'c2']
    });
    await world.newAgent().start('run_code', code('3'));
    await release(await agent.start('run_cell', cell('c1')));
    expect(world.executed).toEqual([WAIT, '2', '3', '1']);
  });
});

describe("behind the user's own cell", () => {
  test('a cell waits in the engine, where it is still checked', async () => {
    const { world, agent, notebook, rewrite, release } = sceneWith('open', [
      WAIT,
      'x = 1'
    ]);
    void notebook!.run(0);
    const pending = await agent.start('run_cell', cell('c1'));
    expect(pending.queuedBehind).toBe('c0');
    rewrite(1, 'x = 2');
    expect(await release(pending)).toMatchObject(failure('STALE_CELL'));
    expect(world.executed).toEqual([WAIT]);
  });

  test('a cell does not name the hidden one that it waits for', async () => {
    const { agent, notebook, restrict } = sceneWith('open', [WAIT, '1']);
    restrict('none', 0);
    void notebook!.run(0);
    expect(
      JSON.stringify(await agent.start('run_cell', cell('c1')))
    ).not.toContain('c0');
  });
});

describe('a queued cell that the user runs is not run again', () => {
  test.each(['the user', 'an agent'])('behind a cell of %s', async who => {
    const { world, agent, notebook, release, printed } = sceneWith('open', [
      WAIT,
      { source: 'print("new")', outputs: [streamOutput('old\n')] }
    ]);
    await (who === 'the user'
      ? void notebook!.run(0)
      : agent.start('run_cell', cell('c0')));
    const pending = await agent.start('run_cell', cell('c1'));
    void notebook!.run(1);
    expect(await release(pending)).toMatchObject(
      failure('ABORTED', /user ran/)
    );
    await pass(100);
    expect(world.executed).toEqual([WAIT, 'print("new")']);
    expect(printed()[1]).toBe('new\n');
  });
});

test.each(['this', 'another'])(
  'levels set in %s window hold for a run that began closed',
  async which => {
    const { world, agent, notebookPath, release } = sceneWith('closed', [
      `${WAIT}\nprint("secret")`,
      'pass',
      'x = 1'
    ]);
    const pending = await agent.start('run_cell', ALL);
    const window = which === 'this' ? world.page : world.openWindow();
    const notebook = window.openNotebook(notebookPath);
    notebook.setAccess('none', 0);
    notebook.setAccess('read', 2);
    const result = await release(pending);
    expect(result).toMatchObject({ code: 'READ_ONLY', skipped: ['c2'] });
    expect(JSON.stringify(result)).not.toContain('secret');
    expect(world.executed).not.toContain('x = 1');
  }
);

test('a queued cell does not run once the settings cannot be used', async () => {
  const { world, agent } = sceneWith('closed', [WAIT, 'x = 1']);
  const pending = await agent.start('run_cell', ALL);
  world.state.setSettings({ execution: 'some' });
  world.openGate('go');
  await pass(100);
  world.state.setSettings({});
  expect(await agent.settle(pending)).toMatchObject(
    failure('BLOCKED', /settings/)
  );
  expect(world.executed).toEqual([WAIT]);
});

test('a run does not save once saving is disabled', async () => {
  const { world, agent, notebook, release } = sceneWith('open', [WAIT]);
  const pending = await agent.start('run_cell', { ...ALL, save: true });
  world.state.setSettings({ disabledTools: ['save_notebook'] });
  expect(await release(pending)).toMatchObject({
    success: true,
    saved: false,
    note: expect.stringContaining('disabledTools')
  });
  expect(notebook!.edited).toBe(true);
});

test.each<[string, object]>([
  ['add_cell', { notebookPath: 'a.ipynb', content: 'new' }],
  ['save_notebook', { notebookPath: 'a.ipynb' }],
  ['run_cell', ALL],
  ['restart_kernel', { notebookPath: 'a.ipynb' }],
  ['restart_kernel', { notebookPath: 'a.ipynb', kernel: 'bash' }],
  ['write_file', { filePath: 'a.txt', find: 'old', replace: 'new' }]
])(
  '%s does nothing if it is disabled while it waits for storage (%j)',
  async (tool, args) => {
    const { world, agent, rewrite, sources } = sceneWith('open', ['1']);
    world.write('a.txt', 'old');
    rewrite(0, '2');
    const state = async () => [
      ['a.ipynb', 'a.txt'].map(path => world.storage.read(path)),
      sources(),
      await agent.ok('run_code', code('x'))
    ];
    await agent.ok('run_code', code('x = 1'));
    const before = await state();
    beforeStorage(
      world,
      () => true,
      () => world.state.setSettings({ disabledTools: [tool] })
    );
    expect(await agent.call(tool, args)).toMatchObject(failure('BLOCKED'));
    expect(await state()).toEqual(before);
  }
);
