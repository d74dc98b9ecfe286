import {
  ALL,
  answer,
  cell,
  code,
  HOLDERS,
  replacing,
  sceneWith,
  WAIT
} from './support/underway';
import { finish } from './support/world';

const COUNT = `${WAIT}\nn += 1`;

describe.each(HOLDERS)('in a notebook that is %s', place => {
  test.each<[string, string, object]>([
    ['a cell', 'run_cell', cell('c0')],
    ['all cells', 'run_cell', ALL],
    ['a new cell', 'run_cell', { notebookPath: 'a.ipynb', content: WAIT }],
    ['an edited cell', 'run_cell', replacing('c0', ')', ') # more')],
    ['loose code', 'run_code', code(WAIT)]
  ])('a retry of %s joins the first call', async (_, tool, args) => {
    const { world, agent, release } = sceneWith(place, [WAIT]);
    const first = await agent.start(tool, args);
    const again = await agent.start(tool, {
      timeout: 1,
      ...args,
      notebookPath: './a.ipynb'
    });
    expect(again.pendingId).toBe(first.pendingId);
    expect(await release(again)).toMatchObject({ success: true });
    expect(world.executed).toHaveLength(1);
  });

  test('the same call of two agents runs twice', async () => {
    const { world, agent } = sceneWith(place, ['n += 1']);
    await agent.ok('run_code', code('n = 0'));
    const calls = [agent, world.newAgent()].flatMap(each => [
      each.send('run_cell', ALL),
      each.send('run_code', code('n += 10'))
    ]);
    await finish(Promise.all(calls));
    expect((await agent.ok('run_code', code('n'))).output).toBe('22');
  });

  test.each(['the agent', 'someone else'])(
    'a running cell that %s has edited runs anew',
    async who => {
      const old = `${WAIT}\nprint("old")`;
      const { world, agent, rewrite, release, printed } = sceneWith(place, [
        old
      ]);
      const first = await agent.start('run_cell', cell('c0'));
      await (who === 'the agent'
        ? agent.ok('edit_cell', replacing('c0', 'old', 'new'))
        : rewrite(0, old.replace('old', 'new')));
      const second = await agent.start('run_cell', cell('c0'));
      expect(second.pendingId).not.toBe(first.pendingId);
      expect((await release(second)).cells).toMatchObject([{ output: 'new' }]);
      const [result] = (await agent.settle(first)).cells;
      expect(result).toMatchObject({ output: 'old', outdated: true });
      expect(result.source).not.toBe(old);
      expect([world.executed.length, printed()]).toEqual([2, ['new\n']]);
    }
  );
});

test('a run of all cells is a new one once a cell has been added', async () => {
  const { world, agent, notebookPath, release } = sceneWith('closed', [WAIT]);
  await agent.start('run_cell', ALL);
  await agent.ok('add_cell', { notebookPath, content: 'x = 1' });
  await release(await agent.start('run_cell', ALL));
  expect(world.executed).toEqual([WAIT, WAIT, 'x = 1']);
});

test('a call that has ended runs again', async () => {
  const { world, agent, release } = sceneWith('closed', [WAIT]);
  await release(await agent.start('run_cell', ALL));
  await agent.ok('run_cell', ALL);
  expect(world.executed).toEqual([WAIT, WAIT]);
});

test('a retry joins a call whose caller has left', async () => {
  const { world, agent, release } = sceneWith('closed', [WAIT]);
  const first = agent.send('run_cell', ALL);
  first.cancel();
  await finish(first);
  await release(await agent.start('run_cell', ALL));
  expect(world.executed).toEqual([WAIT]);
});

test('a retry of a run that waits for review makes no second proposal', async () => {
  const { world, agent, notebookPath, sources } = sceneWith('open', ['1']);
  world.state.setSettings({ reviewEdits: true });
  await agent.start('run_cell', { notebookPath, content: '2' });
  const again = await agent.start('run_cell', { notebookPath, content: '2' });
  expect(world.activity.proposals).toHaveLength(1);
  await answer(world, { type: 'accept' });
  await agent.settle(again);
  expect([sources(), world.executed]).toEqual([['1', '2'], ['2']]);
});

test('a retry runs nothing twice while the window cannot say what the cell holds', async () => {
  const { world, agent, release } = sceneWith('open', [WAIT]);
  const first = await agent.start('run_cell', ALL);
  world.page.isFrozen = true;
  const again = await agent.call('run_cell', ALL);
  world.page.isFrozen = false;
  expect(again.pendingId).toBe(first.pendingId);
  await release(first);
  expect(world.executed).toEqual([WAIT]);
});

describe('where agents cannot be told apart', () => {
  async function count(atOnce: boolean): Promise<string> {
    const { world, release } = sceneWith('closed', []);
    const agent = world.newAgent(world.page, { anonymous: true });
    await agent.ok('run_code', code('n = 0'));
    const first = agent.send('run_code', code(COUNT));
    if (!atOnce) {
      await finish(first);
    }
    await release(await agent.start('run_code', code(COUNT)));
    return (await agent.ok('run_code', code('n'))).output;
  }

  test('a call whose twin still waits is a new run', async () => {
    expect(await count(true)).toBe('2');
  });

  test('a call whose twin has returned pending is a retry', async () => {
    expect(await count(false)).toBe('1');
  });
});
