import { Dialog } from '@jupyterlab/apputils';

import { ToolError } from '../../../engine/core/errors';
import type { EngineEvent } from '../../../engine/ports/engine';
import type { IDialog, IDialogs } from '../../../engine/ports/window';
import { nextTabScopedId, tabId } from '../tabs/tabId';
import type { UserInput } from '../userInput';
import {
  bodyOf,
  buttonsOf,
  errorIn,
  inspectDialog,
  rendered
} from './dialogView';

/** A dialog that follows a click or a key this closely is the user's. */
const USER_ACTION_MS = 300;
/** One that comes later than this after a call's last step is about something else. */
const OWN_DIALOG_MS = 5000;

/** A call that is at work in this page. */
interface IOwner {
  callId: string;
  actedAt: number;
  cancelled?: boolean;
  /** What an error dialog of its own said. */
  error?: string;
}

interface ITracked {
  id: string;
  dialog: Dialog<unknown>;
  closed: Promise<void>;
  owner?: IOwner;
  /** The user has typed or chosen something in it. */
  edited: boolean;
}

/** The open dialogs, and which call each belongs to. */
export class CallDialogs implements IDialogs {
  constructor(
    private _userInput: UserInput,
    private _notify: (event: EngineEvent) => void
  ) {
    Dialog.tracker.forEach(dialog => this._track(dialog));
    Dialog.tracker.widgetAdded.connect((_, dialog) => this._track(dialog));
  }

  async list(): Promise<IDialog[]> {
    return this._visible.map(({ id, dialog, owner, edited }) => ({
      id,
      callId: owner?.callId,
      body: bodyOf(dialog),
      ...inspectDialog(dialog, { edited, openedByCall: !!owner })
    }));
  }

  async answer(id: string, button?: number): Promise<boolean> {
    const tracked = this._visible.find(each => each.id === id);
    if (!tracked || (button !== undefined && tracked.edited)) {
      return false;
    }
    if (button === undefined) {
      tracked.dialog.reject();
    } else {
      tracked.dialog.resolve(button);
    }
    return true;
  }

  /**
   * Makes the dialogs that open during `job` the call's, and waits for them, as a
   * command may return before they close. Throws if one was cancelled. With
   * `failsOnError` it also throws if one told of an error, which is all that some
   * commands do about theirs.
   */
  async during<T>(
    callId: string | undefined,
    job: () => Promise<T>,
    failsOnError = false
  ): Promise<T> {
    if (callId === undefined) {
      return job();
    }
    const owner: IOwner = { callId, actedAt: Date.now() };
    const own = (): ITracked | undefined =>
      this._visible.find(each => each.owner === owner);
    this._owners.add(owner);
    try {
      const value = await job();
      for (let tracked = own(); tracked; tracked = own()) {
        await tracked.closed;
      }
      if (failsOnError && owner.error !== undefined) {
        throw new ToolError(
          'COMMAND_FAILED',
          `Jupyter showed an error: ${owner.error}`
        );
      }
      if (owner.cancelled) {
        throw new ToolError(
          'DECLINED',
          'The dialog that this call opened was cancelled, so the call did not go ahead.'
        );
      }
      return value;
    } finally {
      this._owners.delete(owner);
    }
  }

  private get _visible(): ITracked[] {
    return [...this._tracked].filter(({ dialog }) => !dialog.isDisposed);
  }

  private _track(dialog: Dialog<unknown>): void {
    const { lastInputAt } = this._userInput;
    const now = Date.now();
    const owner = [...this._owners].findLast(({ actedAt }) => {
      const byUser =
        lastInputAt > actedAt && now - lastInputAt < USER_ACTION_MS;
      return now - actedAt < OWN_DIALOG_MS && !byUser;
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
      this._follow(dialog, owner);
    }
  }

  private _follow(dialog: Dialog<unknown>, owner: IOwner): void {
    // Escape and the close button come through `reject`, and buttons through `resolve`.
    const [resolve, reject] = [
      dialog.resolve.bind(dialog),
      dialog.reject.bind(dialog)
    ];
    const note = (cancelled: boolean): void => {
      owner.actedAt = Date.now();
      owner.error = errorIn(dialog) ?? owner.error;
      owner.cancelled ||= cancelled && buttonsOf(dialog).length > 1;
    };
    dialog.resolve = (index): void => {
      note(index !== undefined && buttonsOf(dialog)[index]?.cancels);
      resolve(index);
    };
    dialog.reject = (): void => {
      note(true);
      reject();
    };
    const { callId } = owner;
    void rendered(dialog).then(
      () =>
        dialog.isDisposed ||
        this._notify({ type: 'dialogShown', callId, windowId: tabId })
    );
  }

  private _owners = new Set<IOwner>();
  private _tracked = new Set<ITracked>();
}
