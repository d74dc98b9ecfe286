import { delay } from '../core/async';
import { ToolError } from '../core/errors';
import type { IDialog } from '../ports/window';
import { refusal } from './support/refusal';
import { idle, World } from './support/world';

const BUTTONS = ['Cancel', 'Discard', 'Save'];

/** Shows "Save your work". Gives the button that was clicked, or nothing for Escape. */
function ask(
  world: World,
  rest: Partial<IDialog> = {}
): Promise<string | undefined> {
  const { callId } = rest;
  const { id: windowId, dialogs } = world.page;
  const dialog = {
    id: `dialog${dialogs.size}`,
    title: 'Save your work',
    buttons: BUTTONS.map(label => ({
      label,
      cancels: label === 'Cancel',
      disabled: false
    })),
    edited: false,
    queued: dialogs.size > 0,
    openedByCall: !!callId,
    ownerOnly: false,
    translations: {},
    ...rest
  };
  return new Promise(resolve => {
    dialogs.set(dialog, index => resolve(BUTTONS[index ?? -1]));
    if (callId) {
      void world.engine.notify({ type: 'dialogShown', callId, windowId });
    }
  });
}

function setUp() {
  const world = new World();
  const { agent } = world;
  world.page.commands.set('application:close', async (_, callId) => {
    const button = await ask(world, { callId });
    if (!button) {
      throw new ToolError('DECLINED', 'The dialog was cancelled.');
    }
    return button;
  });
  return {
    world,
    agent,
    close: () => agent.command('application:close'),
    answer: (button: string | number, dialogId?: string) =>
      agent.call('answer_dialog', { button, dialogId })
  };
}

test("a call's dialog is reported at once and answered, but never with a button that loses work", async () => {
  const { close, answer } = setUp();
  const start = Date.now();
  expect(await close()).toMatchObject({
    status: 'pending',
    dialog: { title: 'Save your work', buttons: BUTTONS }
  });
  expect(Date.now()).toBe(start);
  for (const button of ['Discard', 'discard', '1', 1]) {
    expect(await answer(button)).toMatchObject(refusal('BLOCKED'));
  }
  expect(await answer('Maybe')).toMatchObject(refusal('INVALID_ARGUMENT'));
  expect(await answer('Save')).toEqual({ success: true, result: 'Save' });
  expect(await answer('Save')).toMatchObject(refusal('NOT_FOUND'));
});

test('a dialog does not save where saving is off, and Cancel gives the result of its call', async () => {
  const { world, close, answer } = setUp();
  world.state.setSettings({ disabledTools: ['save_notebook'] });
  await close();
  expect(await answer('Save')).toMatchObject(
    refusal('BLOCKED', 'save_notebook')
  );
  expect((await answer('Cancel')).code).toBe('DECLINED');
});

test("the user's answer ends the call", async () => {
  const { world, agent, close } = setUp();
  const pending = await close();
  await world.page.port.dialogs.answer(pending.dialog.dialogId, 1);
  expect((await agent.settle(pending)).result).toBe('Discard');
});

test("the user's own dialog can only be dismissed, and several need an id", async () => {
  const { world, close, answer } = setUp();
  const users = ask(world);
  expect(await answer('Save')).toMatchObject(refusal('BLOCKED'));

  expect((await close()).dialog).toMatchObject({ queued: true });
  const { code, dialogs } = await answer('Cancel');
  expect(code).toBe('INVALID_ARGUMENT');
  expect(await answer('Cancel', dialogs[0].dialogId)).toEqual({
    success: true,
    dismissed: true
  });
  expect(await users).toBeUndefined();
  expect(world.page.dialogs.size).toBe(1);
});

test("an agent in another window sees a call's dialog, and not the user's", async () => {
  const { world, close } = setUp();
  const { pendingId } = await close();
  void ask(world);
  const other = world.newAgent(world.openWindow());
  expect((await other.ok('get_context')).dialogs).toMatchObject([
    { pendingId }
  ]);
  expect(await other.ok('answer_dialog', { button: 'Save' })).toMatchObject({
    result: 'Save'
  });
});

test("the owner's dialog is neither read nor dismissed", async () => {
  const { world, agent, answer } = setUp();
  void ask(world, { ownerOnly: true, body: 'private' });
  expect((await agent.ok('get_context')).dialogs).toEqual([
    { dialogId: 'dialog0', title: expect.stringContaining('only the user') }
  ]);
  expect(await answer('Cancel')).toMatchObject(refusal('BLOCKED'));
});

test('an answer waits for its call, also if the dialog came between two waits', async () => {
  const { world, agent, answer } = setUp();
  world.page.commands.set('slow:close', async (_, callId) => {
    await world.gate('ask');
    const button = await ask(world, { callId });
    await delay(100);
    return button;
  });
  await agent.command('slow:close');
  world.openGate('ask');
  await idle();
  expect(await answer('Save')).toEqual({ success: true, result: 'Save' });
});
