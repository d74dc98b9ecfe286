import { LIMITS } from '../core/limits';
import type { IDialog } from '../ports/window';
import { ALL, cell, code, failure, sceneWith, WAIT } from './support/underway';
import type { Result } from './support/world';
import { finish, pass, PLACES } from './support/world';

test.each(PLACES)(
  'a long run in a notebook that is %s gives each piece of output once',
  async place => {
    const { world, agent, notebookPath, release } = sceneWith(place, [
      `print("a")\nwait_for("a")\nprint("b")\n${WAIT}\nprint("end")`
    ]);
    const first = await agent.start('run_cell', ALL);
    const wait = async () =>
      (await agent.start('wait_for_result', { pendingId: first.pendingId }))
        .output;
    expect(first).toMatchObject({
      tool: 'run_cell',
      cellId: 'c0',
      output: 'a'
    });
    world.openGate('a');
    expect([await wait(), await wait()]).toEqual(['b', undefined]);
    expect((await release(first)).cells).toMatchObject([{ output: 'end' }]);
    expect(
      (await agent.ok('read_notebook', { notebookPath })).cells[0].output
    ).toBe('a\nb\nend');
  }
);

test('a pending run of several cells says how far it is', async () => {
  const { agent } = sceneWith('closed', ['print(1)', `print(2)\n${WAIT}`, '3']);
  expect(await agent.start('run_cell', ALL)).toMatchObject({
    progress: '1/3',
    cellId: 'c1',
    output: '[c0]\n1\n[c1]\n2'
  });
});

test('pending loose code has the long output that no cell keeps', async () => {
  const { agent, release } = sceneWith('closed', []);
  const lines = Array.from({ length: 900 }, (_, i) => `line ${i}`).join('\n');
  const pending = await agent.start(
    'run_code',
    code(`print(${JSON.stringify(lines)})\n${WAIT}`)
  );
  expect(pending.output).toBe(lines);
  expect(await release(pending)).toMatchObject({ success: true, output: '' });
});

test.each<[number, object, number | undefined]>([
  [20, {}, undefined],
  [2, {}, 2],
  [20, {}, 100],
  [5, { defaultWait: 5, maxWait: 50 }, undefined],
  [50, { defaultWait: 5, maxWait: 50 }, 100]
])(
  'a call waits %i s with the caller %j and the timeout %s',
  async (seconds, caller, timeout) => {
    const { world } = sceneWith('closed', [WAIT]);
    const answered = jest.fn();
    void world
      .newAgent(null, caller)
      .send('run_cell', { ...ALL, timeout })
      .then(answered);
    await pass(seconds * 1000 - 100);
    expect(answered).not.toHaveBeenCalled();
    await pass(200);
    expect(answered).toHaveBeenCalledWith(
      expect.objectContaining({ status: 'pending' })
    );
  }
);

test('a cancelled call goes on, is listed, and keeps its output for the next report', async () => {
  const { agent, notebookPath, release } = sceneWith('closed', [
    `print("a")\n${WAIT}\nprint("b")`
  ]);
  const calling = agent.send('run_cell', ALL);
  await pass(100);
  calling.cancel();
  const { pending } = await agent.ok('get_context');
  expect(pending).toEqual([
    { pendingId: expect.any(String), tool: 'run_cell', path: notebookPath }
  ]);
  expect(
    (await release({ status: 'pending', ...pending[0] })).cells[0].output
  ).toBe('a\nb');
  expect((await agent.ok('get_context')).pending).toEqual([]);
});

test('a call that ended after its caller had left is listed once', async () => {
  const { agent } = sceneWith('closed', ['6 * 7']);
  agent.send('run_cell', ALL).cancel();
  await pass(100);
  const [{ pendingId, done }] = (await agent.ok('get_context')).pending;
  expect(done).toBe(true);
  expect((await agent.ok('get_context')).pending).toEqual([]);
  expect(
    (await agent.ok('wait_for_result', { pendingId })).cells[0].output
  ).toBe('42');
});

test('a pending call is followed from any window, or none', async () => {
  const { world, agent } = sceneWith('open', [`${WAIT}\n6 * 7`]);
  const pending = await agent.start('run_cell', ALL);
  const others = [world.newAgent(world.openWindow()), world.newAgent(null)];
  for (const other of others) {
    expect((await other.ok('get_context')).pending).toMatchObject([
      { pendingId: pending.pendingId }
    ]);
  }
  const waiting = Promise.all(
    others.map(other =>
      other.send('wait_for_result', { pendingId: pending.pendingId })
    )
  );
  world.openGate('go');
  expect((await finish(waiting)).map(({ cells }) => cells[0].output)).toEqual([
    '42',
    '42'
  ]);
});

test('after a reload a pendingId is unknown, and the next run waits for the kernel', async () => {
  const { world, agent, release } = sceneWith('closed', [WAIT, '6 * 7']);
  const { pendingId } = await agent.start('run_cell', cell('c0'));
  world.restartEngine();
  const next = await agent.start('run_cell', cell('c1'));
  expect(await agent.call('wait_for_result', { pendingId })).toMatchObject(
    failure('NOT_FOUND', /may still be running/)
  );
  expect((await release(next)).cells[0].output).toBe('42');
});

test('only the last settled calls can be asked for', async () => {
  const { world, agent, release } = sceneWith('closed', []);
  const calls = Array.from({ length: LIMITS.settledCalls + 1 }, () =>
    world.newAgent().send('run_code', code(WAIT))
  );
  const all: Result[] = await finish(Promise.all(calls));
  await release(all.at(-1)!);
  expect([
    await agent.settle(all[0]),
    await agent.settle(all[1])
  ]).toMatchObject([failure('NOT_FOUND'), { success: true }]);
});

test('a dialog that a call opens in another window is answered from here', async () => {
  const { world, agent } = sceneWith('closed', []);
  const other = world.openWindow();
  other.commands.set('test:ask', (_, callId) => {
    const dialog: IDialog = {
      id: 'd',
      callId,
      title: 'File Changed',
      buttons: ['Cancel', 'Overwrite'].map(label => ({
        label,
        cancels: label === 'Cancel',
        disabled: false
      })),
      edited: false,
      queued: false,
      openedByCall: true,
      ownerOnly: false,
      translations: {}
    };
    const answered = new Promise(resolve =>
      other.dialogs.set(dialog, button => resolve(button ?? 'dismissed'))
    );
    void world.engine.notify({
      type: 'dialogShown',
      callId,
      windowId: other.id
    });
    return answered;
  });
  const start = Date.now();
  expect(await world.newAgent(other).command('test:ask')).toMatchObject({
    status: 'pending',
    dialog: { title: 'File Changed' }
  });
  expect(Date.now() - start).toBeLessThan(1000);
  const click = (button: string) => agent.call('answer_dialog', { button });
  expect(await click('Overwrite')).toMatchObject(failure('BLOCKED'));
  expect(await click('Cancle')).toMatchObject(failure('INVALID_ARGUMENT'));
  expect(await click('Cancel')).toEqual({ success: true, result: 'dismissed' });
  expect(await click('Cancel')).toMatchObject(failure('NOT_FOUND'));
});
