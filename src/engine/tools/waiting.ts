import * as z from 'zod/mini';

import { count, described, name, optional, timeout } from './arguments';
import { defineTool, Follow } from './tool';

export const waitForResult = defineTool({
  name: 'wait_for_result',
  title: 'Wait for a result',
  description:
    'Wait for a call that returned status "pending". Gives its final result, or pending again with only the new output.',
  effect: 'read',
  endsOthers: true,
  arguments: { pendingId: name, timeout },
  handler: ({ pendingId }) => new Follow(pendingId)
});

export const answerDialog = defineTool({
  name: 'answer_dialog',
  title: 'Answer a dialog',
  description:
    "Click a button in a dialog that your call opened, and get that call's result. Only buttons known to lose nothing work; Cancel dismisses any dialog.",
  effect: 'consequential',
  arguments: {
    button: described(
      z.union([name, count]),
      'Its label, or its index from 0.'
    ),
    dialogId: optional(name, 'Needed when several are open.')
  },
  endsOthers: true,
  async handler({ button, dialogId }, call, { dialogs }) {
    const pendingId = await dialogs.answer(call, button, dialogId);
    return pendingId ? new Follow(pendingId) : { dismissed: true };
  }
});
