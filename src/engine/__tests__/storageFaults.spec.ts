import { ToolError } from '../core/errors';
import {
  ALL,
  beforeStorage,
  failure,
  inTransit,
  sceneWith,
  WAIT
} from './support/underway';
import type { World } from './support/world';
import { pass, sourcesOf } from './support/world';

const NOTEBOOK = { notebookPath: 'a.ipynb' };
const ADD = { ...NOTEBOOK, content: 'mine' };

describe.each<[string, (world: World) => unknown]>([
  ['renamed', world => world.storage.move('a.ipynb', 'b.ipynb')],
  ['deleted', world => world.storage.remove('a.ipynb')],
  ['rewritten', world => world.writeNotebook('a.ipynb', ['theirs'])]
])('a file that is %s from outside', (fate, change) => {
  const files = ({ storage }: World) =>
    ['a.ipynb', 'b.ipynb'].map(path => storage.read(path));

  /** `strike` changes the file, and `isUntouched` checks that nothing has since. */
  function fault(world: World) {
    let left: unknown;
    return {
      strike: () => {
        change(world);
        left = files(world);
      },
      expectUntouched: () => expect(files(world)).toEqual(left)
    };
  }

  test('during a read is read as it is now', async () => {
    const { world, agent } = sceneWith('closed', ['old']);
    let requests = 0;
    beforeStorage(
      world,
      () => requests++,
      () => change(world)
    );
    expect(await agent.call('read_notebook', NOTEBOOK)).toMatchObject(
      fate === 'rewritten'
        ? { cells: [{ source: 'theirs' }] }
        : failure('NOT_FOUND', /does not exist/)
    );
  });

  test('during an edit is not written over', async () => {
    const { world, agent } = sceneWith('closed', ['old']);
    const { strike, expectUntouched } = fault(world);
    let requests = 0;
    // After the file has been found and loaded.
    beforeStorage(world, () => ++requests === 3, strike);
    expect(await agent.call('add_cell', ADD)).toMatchObject(
      failure('CONFLICT', /changed in storage/)
    );
    expectUntouched();
  });

  test('during a run is not written over, and the result has the output', async () => {
    const { world, agent, release } = sceneWith('closed', [
      `${WAIT}\nprint("kept")`
    ]);
    const { strike, expectUntouched } = fault(world);
    const pending = await agent.start('run_cell', ALL);
    strike();
    expect(await release(pending)).toMatchObject({
      saved: false,
      cells: [{ output: 'kept' }],
      note: expect.stringMatching(/not (saved|stored)/)
    });
    expectUntouched();
  });

  test('runs no more of its cells', async () => {
    const { world, agent, release } = sceneWith('closed', [WAIT, 'x = 1']);
    const pending = await agent.start('run_cell', ALL);
    change(world);
    expect(await release(pending)).toMatchObject({
      code: 'NOT_FOUND',
      skipped: ['c1']
    });
    expect(world.executed).toEqual([WAIT]);
  });

  test('during a save is written only where no other version is lost', async () => {
    const { world, agent } = sceneWith('open', ['old']);
    await agent.ok('add_cell', ADD);
    inTransit(world, 'save', 'request', () => change(world));
    const isLost = fate === 'rewritten';
    expect(await agent.call('save_notebook', NOTEBOOK)).toMatchObject(
      isLost ? failure('CONFLICT') : { saved: true }
    );
    expect(sourcesOf(world.readNotebook('a.ipynb'))).toEqual(
      isLost ? ['theirs'] : ['old', 'mine']
    );
  });
});

test.each<[string, RegExp, (world: World, broken: boolean) => void]>([
  [
    'SERVER_ERROR',
    /full/,
    ({ storage }, broken) => {
      storage.before = ({ type, path }) =>
        broken &&
        type === 'save' &&
        path.includes('.') &&
        Promise.reject(new ToolError('SERVER_ERROR', 'The disk is full.'));
    }
  ],
  [
    'READ_ONLY',
    /read-only/,
    ({ storage }, broken) =>
      ['a.ipynb', 'a.txt'].forEach(path => storage.setReadOnly(path, broken))
  ]
])(
  'a write that fails with %s damages nothing, and works once it can',
  async (code, cause, set) => {
    const { world, agent, release } = sceneWith('closed', [
      `${WAIT}\nprint("kept")`
    ]);
    const filePath = world.write('a.txt', 'x');
    const pending = await agent.start('run_cell', ALL);
    const files = () =>
      ['a.ipynb', 'a.txt', 'new'].map(path => world.storage.stat(path));
    const before = files();
    const writes = Object.entries({
      add_cell: ADD,
      write_file: { filePath, find: 'x', replace: 'y' },
      ...(code === 'SERVER_ERROR' && {
        create_file: { fileName: 'new/b.txt', content: 'z' }
      })
    });
    set(world, true);
    for (const [tool, args] of writes) {
      expect(await agent.call(tool, args)).toMatchObject(failure(code, cause));
    }
    expect(await release(pending)).toMatchObject({
      saved: false,
      note: expect.stringMatching(cause),
      cells: [{ output: 'kept' }]
    });
    set(world, false);
    expect([files(), world.activity.undoable('a.ipynb')]).toEqual([before, []]);
    for (const [tool, args] of writes) {
      expect((await agent.ok(tool, args)).saved).toBe(true);
    }
    expect(sourcesOf(world.readNotebook('a.ipynb')).slice(1)).toEqual(['mine']);
  }
);

test('outputs that could not be stored at first go with the next save', async () => {
  const { world, agent, release, printed } = sceneWith('closed', [
    'print(1)',
    WAIT
  ]);
  world.storage.before = ({ type }) =>
    type === 'save'
      ? Promise.reject(new ToolError('SERVER_ERROR', 'Down.'))
      : undefined;
  const pending = await agent.start('run_cell', ALL);
  expect(printed()[0]).toBe('');
  world.storage.before = () => undefined;
  expect(await release(pending)).toMatchObject({ saved: true });
  expect(printed()[0]).toBe('1\n');
});

test('a run whose save fails still gives its outputs', async () => {
  const { world, agent, release } = sceneWith('open', [`${WAIT}\n6 * 7`]);
  const pending = await agent.start('run_cell', { ...ALL, save: true });
  world.storage.setReadOnly('a.ipynb', true);
  expect(await release(pending)).toMatchObject({
    success: true,
    saved: false,
    note: expect.stringContaining('read-only'),
    cells: [{ output: '42' }]
  });
});

describe('while storage is out of reach', () => {
  const cutOff = ({ storage }: World) => {
    storage.before = () =>
      Promise.reject(
        new ToolError('SERVER_ERROR', 'The server cannot be reached.')
      );
  };

  test('an open notebook is read and edited, and a closed one says why not', async () => {
    const { world, agent } = sceneWith('open', ['x']);
    const notebookPath = world.writeNotebook('b.ipynb', []);
    cutOff(world);
    await agent.ok('add_cell', ADD);
    expect(sourcesOf(await agent.ok('read_notebook', NOTEBOOK))).toEqual([
      'x',
      'mine'
    ]);
    expect(await agent.call('read_notebook', { notebookPath })).toMatchObject(
      failure('SERVER_ERROR', /reached/)
    );
  });

  test("a closed notebook's queued cell does not run unchecked", async () => {
    const { world, agent, release } = sceneWith('closed', [WAIT, 'x = 1']);
    const pending = await agent.start('run_cell', ALL);
    cutOff(world);
    expect(await release(pending)).toMatchObject({
      code: 'SERVER_ERROR',
      skipped: ['c1'],
      saved: false
    });
  });
});

test('a notebook that opens while an edit is being stored gets the edit', async () => {
  const { world, agent } = sceneWith('closed', ['x']);
  beforeStorage(
    world,
    ({ type }) => type === 'save',
    () => world.page.openNotebook('a.ipynb')
  );
  await agent.ok('add_cell', ADD);
  await pass(100);
  expect(world.page.documents).toMatchObject([
    { sources: ['x', 'mine'], isStale: false }
  ]);
});
