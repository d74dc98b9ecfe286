import { within } from '../core/async';
import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { excerpt } from '../core/text';
import { assertActionAllowed } from '../guardrails/actions';
import { decideAnswer } from '../guardrails/dialogs';
import type { ICall } from '../ports/call';
import type { IDialog, IWindow } from '../ports/window';
import type { IWindows } from '../ports/windows';
import { TOOLS } from '../tools';
import type { Call } from './call';
import type { PendingCalls } from './pendingCalls';

/** A result does not wait for a frozen window's dialogs. */
const LIST_MS = 1000;
const TITLE_LENGTH = 500;

interface IFound {
  dialog: IDialog;
  window: IWindow;
}

/** The dialogs that an agent can see: those of its own page, and those that calls opened. */
export class Dialogs {
  constructor(
    private _pending: PendingCalls,
    private _windows: IWindows
  ) {}

  async describe(call: ICall): Promise<Fields[]> {
    return (await this._list(call)).map(({ dialog }) => ({
      ...describe(dialog),
      pendingId: dialog.callId
    }));
  }

  /** The dialog that a call waits for: its own, or one that may be in its way. */
  async inTheWayOf(call: Call): Promise<Fields | undefined> {
    // A call that reports its progress knows what it is waiting for.
    if (call.progress && !call.dialogWindowId) {
      return undefined;
    }
    const dialogs = (await this._list(call)).map(({ dialog }) => dialog);
    const own = dialogs.find(({ callId }) => callId === call.id);
    const other = call.progress ? undefined : dialogs.at(0);
    return own
      ? describe(own)
      : other && { ...describe(other), pendingId: other.callId };
  }

  /** Clicks a button. Returns the id of the call that was waiting for it, if any. */
  async answer(
    call: ICall,
    wanted: string | number,
    dialogId?: string
  ): Promise<string | undefined> {
    const open = (await this._list(call)).filter(
      ({ dialog }) => dialog.id === (dialogId ?? dialog.id)
    );
    if (open.length > 1) {
      throw new ToolError(
        'INVALID_ARGUMENT',
        'Several dialogs are open. Give dialogId.',
        { dialogs: await this.describe(call) }
      );
    }
    const [{ dialog, window } = gone()] = open;
    const answer = decideAnswer(dialog, wanted);
    const accepted = answer.action === 'accept' ? answer : undefined;
    TOOLS.filter(({ name }) => name === accepted?.actsAs).forEach(tool =>
      assertActionAllowed(call.policy, tool)
    );
    const owner = dialog.callId && this._pending.find(dialog.callId);
    if (owner) {
      owner.resume();
    }
    if (!(await window.dialogs.answer(dialog.id, accepted?.index))) {
      gone();
    }
    return owner ? owner.id : undefined;
  }

  private async _list({ window: own }: ICall): Promise<IFound[]> {
    const ids = this._pending.inFlight.flatMap(c => c.dialogWindowId ?? []);
    const lists = [...new Set(own ? [own.id, ...ids] : ids)].map(async id => {
      const window = this._windows.get(id);
      const listing = within(window.dialogs.list(), LIST_MS);
      return ((await listing.catch(() => undefined)) ?? [])
        .filter(dialog => id === own?.id || dialog.callId)
        .map(dialog => ({ dialog, window }));
    });
    return (await Promise.all(lists)).flat();
  }
}

function describe(dialog: IDialog): Fields {
  const { id: dialogId, title, body, buttons, queued } = dialog;
  return dialog.ownerOnly
    ? { dialogId, title: 'A WebMCP dialog, which only the user can answer' }
    : {
        dialogId,
        title: excerpt(title, TITLE_LENGTH) || undefined,
        body,
        buttons: buttons.map(({ label }) => label),
        queued: queued || undefined
      };
}

function gone(): never {
  throw new ToolError(
    'NOT_FOUND',
    'No such dialog is open; the user may have answered it. wait_for_result gives the result of its call.'
  );
}
