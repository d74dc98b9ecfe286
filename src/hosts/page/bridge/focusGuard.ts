import type { JupyterFrontEnd } from '@jupyterlab/application';

import type { Typing } from '../typing';
import { TYPING_MS } from '../typing';
import { ToolError } from '../../../engine/core/errors';
import type { IShown } from '../../../engine/ports/window';

/** What a result says when the user's typing kept something from the front. */
export const IN_BACKGROUND: IShown = {
  background: true,
  note: 'The user is typing, so it is open in the background, and their focus and scroll stay. Call open_document later to show it.'
};

export function userIsTyping(what: string): ToolError {
  return new ToolError(
    'CONFLICT',
    `The user is typing, and ${what} could take their keys. Try again when they have stopped.`
  );
}

/** Keeps Jupyter's commands from taking the focus while the user types. */
export class FocusGuard {
  constructor(
    private _shell: JupyterFrontEnd.IShell,
    private _typing: Typing
  ) {}

  /** Waits out the user's last key, and throws if they go on. */
  async waitForPause(commandId: string): Promise<void> {
    if (!(await this._typing.stops(TYPING_MS))) {
      throw userIsTyping(commandId);
    }
  }

  /**
   * Runs a command, during which the user may start to type. What it opens
   * from then on stays in the background, and `heldBack` says so.
   */
  async run<T>(
    command: () => Promise<T>
  ): Promise<{ result: T; heldBack: boolean }> {
    const heldBefore = this._held;
    if (this._running++ === 0) {
      this._restore = this._wrapShell();
    }
    try {
      return { result: await command(), heldBack: this._held > heldBefore };
    } finally {
      if (--this._running === 0) {
        this._restore?.();
      }
    }
  }

  /** Commands have no common way to ask for the background, but all use these two. */
  private _wrapShell(): () => void {
    const shell = this._shell;
    // eslint-disable-next-line @typescript-eslint/unbound-method
    const { add, activateById } = shell;
    const holds = (): boolean => {
      const { inPlace } = this._typing;
      this._held += Number(inPlace);
      return inPlace;
    };
    shell.add = (widget, area, options): void =>
      add.call(
        shell,
        widget,
        area,
        holds() ? { ...options, activate: false } : options
      );
    shell.activateById = (id): void => {
      if (!holds()) {
        activateById.call(shell, id);
      }
    };
    return () => Object.assign(shell, { add, activateById });
  }

  private _held = 0;
  private _restore?: () => void;
  private _running = 0;
}
