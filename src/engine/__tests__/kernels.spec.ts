import type { MemoryKernel } from '../../hosts/memory/kernel';
import type { Scene } from './support/underway';
import {
  ALL,
  cell,
  code,
  failure,
  HOLDERS,
  replacing,
  sceneWith,
  WAIT
} from './support/underway';
import type { Agent } from './support/world';
import { pass, World } from './support/world';

const NOTEBOOK = { notebookPath: 'a.ipynb' };
const NEW_KERNEL = {
  kernelStarted: true,
  note: expect.stringContaining('new kernel')
};

const kernelOf = ({ world }: Scene): MemoryKernel =>
  world.server.at('a.ipynb')!;

function named(name: string, more: object = {}) {
  return { metadata: { kernelspec: { name, language: 'python' }, ...more } };
}

type Way = [string, (scene: Scene) => unknown];

const CHANGES: Way[] = [
  [
    'restarted by another agent',
    ({ world }) => world.newAgent().ok('restart_kernel', NOTEBOOK)
  ],
  [
    'switched by another agent',
    ({ world }) =>
      world.newAgent().ok('restart_kernel', { ...NOTEBOOK, kernel: 'bash' })
  ],
  ['restarted elsewhere', scene => kernelOf(scene).restart()],
  ['killed', scene => kernelOf(scene).crash()],
  ['shut down', scene => kernelOf(scene).shutDown()],
  ['replaced', ({ world }) => world.server.start('python3', 'a.ipynb')],
  ['ended by exit()', ({ agent }) => agent.ok('run_code', code('exit()'))]
];

async function expectToldOnce(...agents: Agent[]): Promise<void> {
  for (const agent of agents) {
    expect(await agent.call('run_code', code('x'))).toMatchObject({
      errorName: 'NameError',
      ...NEW_KERNEL
    });
    expect(await agent.ok('run_code', code('1'))).toEqual({
      success: true,
      output: '1'
    });
  }
}

describe.each(HOLDERS)('in a notebook that is %s', place => {
  test.each<[...Way, object]>([
    [
      'interrupted',
      async ({ agent }) =>
        expect(await agent.ok('interrupt_kernel', NOTEBOOK)).toEqual({
          success: true,
          stopped: true
        }),
      { code: 'EXECUTION_ERROR', errorName: 'KeyboardInterrupt' }
    ],
    [
      'interrupted elsewhere',
      scene => kernelOf(scene).interrupt(),
      failure('EXECUTION_ERROR', /interrupted/)
    ],
    [
      'restarted',
      ({ agent }) => agent.ok('restart_kernel', NOTEBOOK),
      failure('KERNEL_RESTARTED', /was restarted/)
    ],
    [
      'restarted elsewhere',
      scene => kernelOf(scene).restart(),
      failure('KERNEL_RESTARTED', /was restarted/)
    ],
    [
      'killed',
      scene => kernelOf(scene).crash(),
      failure('KERNEL_RESTARTED', /died/)
    ],
    [
      'shut down',
      scene => kernelOf(scene).shutDown(),
      failure('KERNEL_UNAVAILABLE', /shut down/)
    ]
  ])(
    'a run gives the true cause when its kernel is %s',
    async (way, stop, expected) => {
      const scene = sceneWith(place, [WAIT, 'print("after")']);
      const { world, agent } = scene;
      await agent.ok('run_code', code('x = 1'));
      const pending = await agent.start('run_cell', ALL);
      const queued = await world.newAgent().start('run_cell', cell('c1'));
      await stop(scene);
      expect(await agent.settle(pending)).toMatchObject({
        ...expected,
        skipped: ['c1']
      });
      expect(await agent.settle(queued)).toMatchObject({
        success: false,
        skipped: ['c1']
      });
      const next = await agent.ok('run_cell', cell('c1'));
      expect(next.cells[0].output).toBe('after');
      expect(!!next.kernelStarted).toBe(!/^interrupted|^restarted$/.test(way));
      expect(
        JSON.stringify(await agent.ok('read_notebook', NOTEBOOK))
      ).not.toContain('"state"');
    }
  );

  test.each(CHANGES)(
    'each agent is told once of a kernel that was %s',
    async (_, change) => {
      const scene = sceneWith(place, []);
      const agents = [scene.agent, scene.world.newAgent()];
      for (const agent of agents) {
        await agent.ok('run_code', code('x = 1'));
      }
      await change(scene);
      await pass(100);
      await expectToldOnce(...agents);
    }
  );

  test('restart_kernel switches the kernel, and the notebook names the new one', async () => {
    const { world, agent, live } = sceneWith(place, []);
    expect(await agent.ok('restart_kernel', NOTEBOOK)).toMatchObject({
      kernel: 'python3'
    });
    expect(
      await agent.ok('restart_kernel', { ...NOTEBOOK, kernel: 'bash' })
    ).toMatchObject({
      kernel: 'bash',
      saved: true
    });
    expect(live().metadata.kernelspec.name).toBe('bash');
    expect(world.server.running).toMatchObject([{ name: 'bash' }]);
    expect(await agent.ok('run_code', code('1'))).toEqual({
      success: true,
      output: '1'
    });
  });

  test('two runs at once start one kernel', async () => {
    const { world, agent } = sceneWith(place, ['1']);
    world.server.at('a.ipynb')?.shutDown();
    void world.newAgent().send('run_cell', ALL);
    await agent.ok('run_code', code('2'));
    await pass(100);
    expect([world.server.running.length, world.executed.length]).toEqual([
      1, 2
    ]);
  });
});

describe.each<[string, (world: World) => unknown]>([
  ['a reload', world => world.restartEngine()],
  ['the end of an idle connection', world => world.kernels.disconnect()]
])('after %s', (_, forget) => {
  test.each(CHANGES)(
    'an agent, under any id, is told of a kernel that was %s',
    async (way, change) => {
      const scene = sceneWith('closed', []);
      const { world, agent } = scene;
      await agent.ok('run_code', code('x = 1'));
      forget(world);
      await change(scene);
      await pass(100);
      forget(world);
      // An agent that has never run here is taken for the last one that has.
      await expectToldOnce(
        ...(way.includes('another agent') ? [] : [world.newAgent()]),
        agent
      );
    }
  );

  test('a kernel that has not changed is no news', async () => {
    const { world, agent } = sceneWith('closed', []);
    await agent.ok('run_code', code('x = 1'));
    forget(world);
    expect(await agent.ok('run_code', code('x'))).toEqual({
      success: true,
      output: '1'
    });
  });
});

test('news of a kernel that reached nobody is told again', async () => {
  const scene = sceneWith('closed', []);
  await scene.agent.ok('run_code', code('x = 1'));
  kernelOf(scene).restart();
  scene.agent.send('run_code', code('2')).cancel();
  await pass(100);
  await expectToldOnce(scene.agent);
});

test('a kernel with no notebook is reached by its id, and its restart is told', async () => {
  const world = new World();
  const kernelId = world.server.start('python3').id;
  const run = () => world.agent.ok('run_code', { kernelId, code: '1' });
  await run();
  await world.newAgent().ok('restart_kernel', { kernelId });
  expect(await run()).toMatchObject(NEW_KERNEL);
  expect(
    await world.agent.call('run_code', { kernelId: 'none', code: '1' })
  ).toMatchObject(failure('NOT_FOUND'));
});

test('a kernel follows a rename, and so does what agents know of it', async () => {
  const { world, agent, notebookPath } = sceneWith('closed', []);
  await agent.ok('run_code', code('x = 1'));
  await agent.command('jupyterlab-ai-commands:rename-file', {
    oldPath: notebookPath,
    newPath: 'b.ipynb'
  });
  world.server.at('b.ipynb')!.restart();
  expect(
    await agent.ok('run_code', { notebookPath: 'b.ipynb', code: '1' })
  ).toMatchObject(NEW_KERNEL);
});

test("an interrupt has worked although the user's next cell keeps the kernel busy", async () => {
  const { agent, notebook } = sceneWith('open', [WAIT]);
  await agent.start('run_code', code(WAIT));
  void notebook!.run(0);
  expect((await agent.ok('interrupt_kernel', NOTEBOOK)).stopped).toBe(true);
});

test('an interrupt between two cells still ends the run', async () => {
  const { world, agent, notebook } = sceneWith('open', [WAIT, 'x = 1']);
  const pending = await agent.start('run_cell', ALL);
  world.state.setPaused(true);
  world.openGate('go');
  await pass(100);
  await notebook!.kernel!.connection.interrupt();
  world.state.setPaused(false);
  expect(await agent.settle(pending)).toMatchObject({
    ...failure('ABORTED', /interrupted/),
    skipped: ['c1']
  });
});

describe('a notebook whose kernel is not installed', () => {
  test('is read and edited, and a run names the kernels that are', async () => {
    const metadata = { kernelspec: { name: 'cobol' } };
    const { world, agent, sources } = sceneWith('closed', ['x'], { metadata });
    await agent.ok('edit_cell', replacing('c0', 'x', 'y'));
    expect(sources()).toEqual(['y']);
    const installed = /python3.*bash/;
    expect(await agent.call('run_cell', ALL)).toMatchObject(
      failure('KERNEL_UNAVAILABLE', installed)
    );
    expect(await agent.call('interrupt_kernel', NOTEBOOK)).toMatchObject(
      failure('KERNEL_UNAVAILABLE', /no running/)
    );
    for (const wish of [{ kernel: 'cobol' }, { language: 'cobol' }]) {
      expect(
        await agent.call('create_notebook', { name: 'b', ...wish })
      ).toMatchObject(failure('NOT_FOUND', installed));
    }
    expect([world.storage.stat('b.ipynb'), world.server.running]).toEqual([
      undefined,
      []
    ]);
  });

  test('runs in another of its language, and each agent is told', async () => {
    const { world, agent, live } = sceneWith(
      'closed',
      ['1'],
      named('prod-env')
    );
    const swap = expect.stringMatching(/"prod-env", but this is "python3"/);
    expect((await agent.ok('run_cell', ALL)).note).toEqual(swap);
    expect((await agent.ok('run_cell', ALL)).note).toBeUndefined();
    expect((await world.newAgent().ok('run_code', code('1'))).note).toEqual(
      swap
    );
    expect((await agent.ok('restart_kernel', NOTEBOOK)).note).toEqual(swap);
    expect(live().metadata.kernelspec.name).toBe('prod-env');
  });
});

describe('kernel_lock', () => {
  test.each([false, true])(
    'lets nothing run while its kernel is missing (open: %s)',
    async open => {
      const locked = named('prod-env', { kernel_lock: true });
      const { world, agent, live } = sceneWith('closed', ['1'], locked);
      if (open) {
        await agent.ok('open_document', { path: 'a.ipynb' });
      }
      for (const [tool, args] of Object.entries({
        run_cell: ALL,
        run_code: code('1'),
        restart_kernel: NOTEBOOK
      })) {
        expect(await agent.call(tool, args)).toMatchObject(
          failure('KERNEL_UNAVAILABLE', /kernel_lock/)
        );
      }
      expect(
        await agent.call('restart_kernel', { ...NOTEBOOK, kernel: 'python3' })
      ).toMatchObject(failure('BLOCKED', /kernel_lock/));
      await agent.ok('save_notebook', NOTEBOOK);
      expect([world.server.running, live().metadata]).toEqual([
        [],
        locked.metadata
      ]);
    }
  );

  test('refuses a running kernel of another spec, until a restart starts the right one', async () => {
    const { world, agent } = sceneWith(
      'closed',
      ['1'],
      named('python3', { kernel_lock: true })
    );
    const kernelId = world.server.start('bash', 'a.ipynb').id;
    expect(await agent.call('run_cell', ALL)).toMatchObject(
      failure('KERNEL_UNAVAILABLE', /"bash"/)
    );
    expect(await agent.call('run_code', { kernelId, code: '1' })).toMatchObject(
      failure('KERNEL_UNAVAILABLE', /kernel_lock/)
    );
    await agent.ok('restart_kernel', NOTEBOOK);
    await agent.ok('run_cell', ALL);
    expect(world.server.running).toMatchObject([{ name: 'python3' }]);
  });

  test('that comes while a cell is queued keeps it from another kernel', async () => {
    const cells = [WAIT, 'x = 1'];
    const { world, agent, release } = sceneWith('closed', cells);
    const pending = await agent.start('run_cell', ALL);
    const loose = await agent.start('run_code', code('x = 2'));
    world.writeNotebook(
      'a.ipynb',
      cells,
      named('prod-env', { kernel_lock: true })
    );
    const refused = failure('KERNEL_UNAVAILABLE', /kernel_lock/);
    expect([await release(pending), await release(loose)]).toMatchObject([
      refused,
      refused
    ]);
    expect(world.executed).toEqual([WAIT]);
  });
});

describe('in JupyterLite', () => {
  async function openedInAnotherTab() {
    const world = new World({ lite: true });
    const { agent } = world;
    world.writeNotebook('a.ipynb', ['rate = 100']);
    await agent.ok('run_code', code('rate = 7'));
    const tab = world.openWindow();
    return { world, agent, tab, notebook: tab.openNotebook('a.ipynb') };
  }

  test.each<
    [
      string,
      (
        scene: Awaited<ReturnType<typeof openedInAnotherTab>>
      ) => Promise<unknown>
    ]
  >([
    ["an agent's cell", ({ agent }) => agent.ok('run_cell', ALL)],
    ['loose code', ({ agent }) => agent.ok('run_code', code('rate = 100'))],
    ["the user's cell", ({ notebook }) => notebook.run(0)]
  ])(
    "the first kernel is not used again once %s has run in a tab's own",
    async (_, run) => {
      const scene = await openedInAnotherTab();
      const { world, agent, tab } = scene;
      await run(scene);
      await pass(100);
      world.closeWindow(tab);
      expect(await agent.call('run_code', code('rate * 2'))).toMatchObject({
        errorName: 'NameError',
        ...NEW_KERNEL
      });
    }
  );

  test("a run in a tab's own kernel says that the variables are new", async () => {
    const { agent } = await openedInAnotherTab();
    expect(await agent.ok('run_cell', ALL)).toMatchObject(NEW_KERNEL);
  });

  test('a kernel stays in use while its tab lives, and is found by its id', async () => {
    const { agent, tab, notebook } = await openedInAnotherTab();
    await agent.ok('run_cell', ALL);
    notebook.close();
    const kernelId = tab.kernels.server.at('a.ipynb')!.id;
    for (const target of [NOTEBOOK, { kernelId }]) {
      expect(await agent.ok('run_code', { ...target, code: 'rate' })).toEqual({
        success: true,
        output: '100'
      });
    }
  });

  test('the first kernel is kept if nothing ran in the other', async () => {
    const { world, agent, tab } = await openedInAnotherTab();
    world.closeWindow(tab);
    expect(await agent.ok('run_code', code('rate'))).toEqual({
      success: true,
      output: '7'
    });
  });
});
