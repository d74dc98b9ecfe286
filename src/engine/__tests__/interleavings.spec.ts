import { idle, pass, PLACES, World, worldWith } from './support/world';

/** Does something once, as a request of this name is on its way to or from a window. */
function once(
  world: World,
  method: string,
  when: 'request' | 'answer',
  act: () => void
): void {
  world.inTransit = (call, direction) => {
    if (call.path.at(-1) === method && direction === when) {
      world.inTransit = () => undefined;
      act();
    }
  };
}

test.each(PLACES)(
  'changing a part of an unseen cell and running it gives no bare hash, in a notebook that is %s',
  async place => {
    const { agent, notebookPath } = worldWith(place, ['x = 1 # mine']);
    const { cells } = await agent.ok('run_cell', {
      notebookPath,
      cellId: 'c0',
      find: '1',
      replace: '2'
    });
    expect(cells[0]).toMatchObject({ source: 'x = 2 # mine' });
  }
);

test('an edit that closed with its tab before it ran is not called saved', async () => {
  const { world, agent, notebookPath, notebook } = worldWith('open', ['1']);
  once(world, 'updateNotebook', 'answer', () => notebook!.close());
  expect(
    await agent.call('run_cell', { notebookPath, content: '2' })
  ).toMatchObject({ success: false, saved: false });
});

test('a run of no code says that nothing ran, also when its save fails', async () => {
  const { world, agent, notebookPath } = worldWith('open', [
    { cell_type: 'markdown' }
  ]);
  world.storage.setReadOnly(notebookPath, true);
  const { note } = await agent.ok('run_cell', {
    notebookPath,
    all: true,
    save: true
  });
  expect(note).toMatch(/nothing ran\. It was not saved/);
});

test('a run does not show a hidden cell that has got another id', async () => {
  const { world, agent, notebookPath, notebook } = worldWith('open', [
    'wait_for("go")\nprint("secret")',
    'wait_for("end")'
  ]);
  const run = await agent.start('run_cell', { notebookPath, all: true });
  world.openGate('go');
  await pass(1000);
  // The file gets the id that pasting gave the cell.
  notebook!.insert(0, notebook!.cut(0));
  notebook!.setAccess('none', 0);
  notebook!.save();
  notebook!.close();
  await pass(1000);
  world.openGate('end');
  expect(JSON.stringify(await agent.settle(run))).not.toContain('secret');
});

describe('write_file that has changed an open file and cannot save it', () => {
  const change = { filePath: 'a.txt', find: 'one', replace: 'one two' };
  const told = {
    error: expect.stringContaining('made in the open editor'),
    saved: false
  };

  test('says so', async () => {
    const world = new World();
    const document = world.page.openText(world.write('a.txt', 'one'));
    once(world, 'writeText', 'answer', () => world.write('a.txt', 'other'));
    expect(await world.agent.call('write_file', change)).toMatchObject({
      code: 'CONFLICT',
      ...told
    });
    expect(document.text).toBe('one two');
  });

  test('does not change it again when the user has saved it and left', async () => {
    const world = new World();
    const window = world.openWindow();
    const document = window.openText(world.write('a.txt', 'one'));
    once(world, 'writeText', 'answer', () => {
      document.save();
      world.closeWindow(window);
    });
    expect(await world.agent.call('write_file', change)).toMatchObject(told);
    expect(world.storage.read('a.txt')).toBe('one two');
  });
});

describe("a cell does not wait in the kernel's own queue", () => {
  const WAITS = 'wait_for("go")';

  /** Changes the agent's cell while the user's holds the kernel. */
  async function expectHeldBack(
    { world, agent, notebookPath }: ReturnType<typeof worldWith>,
    change: () => void
  ): Promise<void> {
    const run = await agent.start('run_cell', { notebookPath, cellId: 'c1' });
    change();
    await pass(1000);
    world.openGate('go');
    expect(await agent.settle(run)).toMatchObject({ code: 'STALE_CELL' });
    expect(world.executed).toEqual([WAITS]);
  }

  test('behind a cell that the user ran while it was on its way', async () => {
    const setup = worldWith('open', [WAITS, '1']);
    once(setup.world, 'execute', 'request', () => void setup.notebook!.run(0));
    await expectHeldBack(setup, () => setup.rewrite(1, '2'));
  });

  test('behind a cell of another tab', async () => {
    const setup = worldWith('open', [WAITS, '1']);
    const { world, notebookPath, notebook } = setup;
    const other = world.openWindow().openNotebook(notebookPath);
    await idle();
    void other.run(0);
    await idle();
    other.close();
    await expectHeldBack(setup, () => notebook!.edit(1, '2'));
  });

  test('behind a cell from before its connection was made', async () => {
    const setup = worldWith('closed', [WAITS, '1']);
    const tab = setup.world.page.openNotebook(setup.notebookPath);
    void tab.run(0);
    await idle();
    tab.close();
    await expectHeldBack(setup, () => setup.rewrite(1, '2'));
  });
});
