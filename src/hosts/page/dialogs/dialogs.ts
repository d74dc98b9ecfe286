import { Dialog } from '@jupyterlab/apputils';

import type { UserInput } from '../userInput';
import type { Fields } from '../../../engine/core/errors';
import { ToolError } from '../../../engine/core/errors';
import { assertActionAllowed } from '../../../engine/guardrails/actions';
import { decideAnswer } from '../../../engine/guardrails/dialogs';
import { nextTabScopedId } from '../tabs/tabId';
import { TOOLS } from '../../../engine/tools';
import type { Call } from '../../../engine/calls/call';
import type { CallTable } from '../../../engine/calls/pendingCalls';
import {
  buttonsOf,
  describeDialog,
  errorIn,
  inspectDialog,
  rendered
} from './dialogView';

/** A dialog that follows a click or a key this closely is the user's. */
const USER_ACTION_MS = 300;
/** One that comes later than this after a call's last step is about something else. */
const OWN_DIALOG_MS = 5000;

interface ITracked {
  id: string;
  dialog: Dialog<unknown>;
  closed: Promise<void>;
  /** The call that opened it. */
  owner?: Call;
  /** The user has typed or chosen something in it. */
  edited: boolean;
}

/** The open dialogs, and which call each belongs to. */
export class Dialogs {
  constructor(
    private _calls: CallTable,
    private _userInput: UserInput
  ) {
    Dialog.tracker.forEach(dialog => this._track(dialog));
    Dialog.tracker.widgetAdded.connect((_, dialog) => this._track(dialog));
  }

  describe(owner?: Call): Fields[] {
    return this._visible
      .filter(tracked => !owner || tracked.owner === owner)
      .map(({ id, dialog, owner: call }) => ({
        dialogId: id,
        ...describeDialog(dialog),
        pendingId: owner ? undefined : call?.id
      }));
  }

  /** The dialog that a call waits for: its own, or one that may be in its way. */
  before(call: Call): Fields | undefined {
    const own = this.describe(call).at(0);
    // A call that reports its progress knows what it is waiting for.
    return own ?? (call.progress ? undefined : this.describe().at(0));
  }

  /**
   * Waits for the dialogs of a call, as a command may return before they close.
   * Throws if one was cancelled, or told of an error.
   */
  async settled(call: Call): Promise<void> {
    const own = (): ITracked | undefined =>
      this._visible.find(({ owner }) => owner === call);
    for (let tracked = own(); tracked; tracked = own()) {
      await tracked.closed;
    }
    const error = this._errors.get(call);
    if (error !== undefined) {
      throw new ToolError(
        'COMMAND_FAILED',
        `Jupyter showed an error: ${error}`
      );
    }
    if (this._cancelled.has(call)) {
      throw new ToolError(
        'DECLINED',
        'The dialog that this call opened was cancelled, so the call did not go ahead.'
      );
    }
  }

  /** Clicks a button. Returns the call that was waiting for it, if any. */
  answer(wanted: string | number, dialogId?: string): Call | undefined {
    const { dialog, owner, edited } = this._find(dialogId);
    const answer = decideAnswer(
      inspectDialog(dialog, { edited, openedByCall: !!owner }),
      wanted
    );
    if (answer.action === 'accept' && owner) {
      TOOLS.filter(({ name }) => name === answer.actsAs).forEach(tool =>
        assertActionAllowed(owner.policy, tool)
      );
      dialog.resolve(answer.index);
    } else {
      dialog.reject();
    }
    return owner;
  }

  private get _visible(): ITracked[] {
    return [...this._tracked].filter(({ dialog }) => !dialog.isDisposed);
  }

  private _find(dialogId?: string): ITracked {
    const open = this._visible.filter(({ id }) => id === (dialogId ?? id));
    if (open.length > 1) {
      throw new ToolError(
        'INVALID_ARGUMENT',
        'Several dialogs are open. Give dialogId.',
        {
          dialogs: this.describe()
        }
      );
    }
    if (open.length === 0) {
      throw new ToolError(
        'NOT_FOUND',
        'No such dialog is open; the user may have answered it. wait_for_result gives the result of its call.'
      );
    }
    return open[0];
  }

  private _track(dialog: Dialog<unknown>): void {
    const { lastInputAt, typing } = this._userInput;
    const now = Date.now();
    const owner = this._calls.inFlight.findLast(call => {
      const actedAt =
        this._answeredAt.get(call) ??
        // A command starts only once the user has stopped typing.
        Math.max(call.entry.startedAt, typing.lastWaitedAt);
      const byUser =
        lastInputAt > actedAt && now - lastInputAt < USER_ACTION_MS;
      return call.tool.opensDialogs && now - actedAt < OWN_DIALOG_MS && !byUser;
    });
    const closed = new Promise<void>(resolve =>
      dialog.disposed.connect(() => resolve())
    );
    const tracked: ITracked = {
      id: nextTabScopedId(),
      dialog,
      closed,
      owner,
      edited: false
    };
    dialog.node.addEventListener('input', () => (tracked.edited = true), true);
    this._tracked.add(tracked);
    void closed.then(() => this._tracked.delete(tracked));
    if (owner) {
      this._follow(tracked, owner);
    }
  }

  private _follow(tracked: ITracked, owner: Call): void {
    const { dialog } = tracked;
    // Escape and the close button come through `reject`, and buttons through `resolve`.
    const [resolve, reject] = [
      dialog.resolve.bind(dialog),
      dialog.reject.bind(dialog)
    ];
    const note = (cancelled: boolean): void => {
      this._answeredAt.set(owner, Date.now());
      // Other tools learn of their failures themselves.
      const error = owner.tool.delegatesTo && errorIn(dialog);
      if (error !== undefined) {
        this._errors.set(owner, error);
      }
      if (cancelled && buttonsOf(dialog).length > 1) {
        this._cancelled.add(owner);
      }
    };
    dialog.resolve = (index): void => {
      note(index !== undefined && buttonsOf(dialog)[index]?.cancels);
      resolve(index);
    };
    dialog.reject = (): void => {
      note(true);
      reject();
    };
    void rendered(dialog).then(() => dialog.isDisposed || owner.awaitUser());
  }

  private _answeredAt = new WeakMap<Call, number>();
  private _cancelled = new WeakSet<Call>();
  private _errors = new WeakMap<Call, string>();
  private _tracked = new Set<ITracked>();
}
