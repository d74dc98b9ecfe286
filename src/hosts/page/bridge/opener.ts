import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Dialog } from '@jupyterlab/apputils';
import type { CommandRegistry } from '@lumino/commands';
import { PromiseDelegate } from '@lumino/coreutils';

import type { Typing } from '../typing';
import { AFTER_ESCAPE_MS } from '../typing';
import { ToolError } from '../../../engine/core/errors';
import { blocked } from '../../../engine/guardrails/policy';
import type { IOpenRequest, IShown } from '../../../engine/ports/window';
import type { OpenDocuments } from '../documents/openDocuments';
import type { AiCommands } from './aiCommands';
import { IN_BACKGROUND, userIsTyping } from './focusGuard';
import { showCell } from './showCell';

export interface IOpenerServices {
  ai: AiCommands;
  commands: CommandRegistry;
  open: OpenDocuments;
  shell: JupyterFrontEnd.IShell;
  showsOneDocument: boolean;
  typing: Typing;
}

/** Shows documents to the user. It never moves their focus or scroll while they type. */
export class Opener {
  constructor(private _services: IOpenerServices) {}

  async open(request: IOpenRequest): Promise<IShown> {
    const { open, shell, showsOneDocument, typing } = this._services;
    if (showsOneDocument && open.at(request.path).length === 0) {
      return this._openTab(request);
    }
    // The user may start to type while it loads, so it comes to the front only then.
    const widgetId = showsOneDocument ? undefined : await this._load(request);
    if (request.background) {
      return {};
    }
    if (request.callId) {
      await typing.stops(AFTER_ESCAPE_MS);
    }
    if (this._mustStay(request)) {
      return IN_BACKGROUND;
    }
    if (widgetId) {
      shell.activateById(widgetId);
    } else {
      window.focus();
    }
    return {};
  }

  async showCell(request: IOpenRequest): Promise<IShown> {
    const notebook = this._services.open.notebookAt(request.path);
    const mustStop = (): boolean => this._mustStay(request);
    const selector =
      notebook &&
      (await showCell(notebook, notebook.indexOf(request.cellId!), mustStop));
    return !selector && mustStop() ? IN_BACKGROUND : { selector };
  }

  private _mustStay({ callId }: IOpenRequest): boolean {
    const { showsOneDocument, typing } = this._services;
    return !!callId && (showsOneDocument ? typing.anywhere : typing.here);
  }

  /** Opens a document in the background, and returns the id of its widget. */
  private async _load(request: IOpenRequest): Promise<string> {
    const { path, kernel } = request;
    const { ai, commands, open } = this._services;
    const failed = new PromiseDelegate<void>();
    // A failure to load shows only as a dialog, and the command never returns.
    const watch = (_: unknown, dialog: Dialog<unknown>): void => {
      const document = open.at(path).at(0);
      const isError = !dialog.node.querySelector('.jp-mod-accept');
      const isNotice = !dialog.node.querySelector('.jp-mod-reject');
      if (!document || document.context.isReady) {
        return;
      }
      if (isError) {
        queueMicrotask(() => {
          dialog.reject();
          document.widgets.forEach(widget => widget.dispose());
          failed.reject(cannotOpen(path));
        });
      } else if (isNotice && this._mustStay(request)) {
        // "Notebook converted" would take the keys.
        queueMicrotask(() => dialog.reject());
      }
    };
    Dialog.tracker.widgetAdded.connect(watch);
    try {
      // `open-file` leaves an open document where it is, and always starts a kernel.
      const opening: Promise<string | undefined> =
        kernel === 'start' && open.at(path).length === 0
          ? ai
              .openFile(path, true)
              .then(() => [...(open.at(path).at(0)?.widgets ?? [])].at(0)?.id)
          : commands
              .execute('docmanager:open', {
                path,
                options: { activate: false },
                kernelPreference: { shouldStart: false }
              })
              .then((widget?: { id: string }) => widget?.id);
      const loaded = opening.then(() => open.at(path).at(0)?.loaded);
      await Promise.race([loaded, failed.promise]);
      const widgetId = await opening;
      if (!widgetId || open.at(path).length === 0) {
        throw cannotOpen(path);
      }
      return widgetId;
    } finally {
      Dialog.tracker.widgetAdded.disconnect(watch);
    }
  }

  private async _openTab(request: IOpenRequest): Promise<IShown> {
    const { commands, typing } = this._services;
    const { path } = request;
    if (request.kernel === 'forbidden') {
      throw blocked(
        'A new tab would start a kernel, and the owner lets nothing run. Ask the user to open the notebook.'
      );
    }
    if (request.callId) {
      await typing.stops(AFTER_ESCAPE_MS);
    }
    const outcome = await openWindow(
      () => commands.execute('docmanager:open', { path }),
      () => this._mustStay(request)
    );
    if (outcome === 'withheld') {
      throw userIsTyping(
        'a new browser tab, which cannot open in the background,'
      );
    }
    if (outcome === 'blocked') {
      throw new ToolError(
        'BLOCKED',
        `The browser blocked the new tab for "${path}". The other tools work without it; the user can allow pop-ups, or open it.`,
        { newTab: 'blocked' }
      );
    }
    return { newTab: 'opened' };
  }
}

/**
 * Jupyter Notebook does not say whether the browser let its new tab open. It
 * also asks the server first, and the user may start to type meanwhile.
 */
async function openWindow(
  action: () => Promise<unknown>,
  mustWithhold: () => boolean
): Promise<'opened' | 'blocked' | 'withheld'> {
  // eslint-disable-next-line @typescript-eslint/unbound-method
  const original = window.open;
  let [opened, withheld] = [false, false];
  window.open = (...args): Window | null => {
    withheld = mustWithhold();
    const tab = withheld ? null : original.apply(window, args);
    opened ||= tab !== null;
    return tab;
  };
  try {
    await action();
  } finally {
    window.open = original;
  }
  return opened ? 'opened' : withheld ? 'withheld' : 'blocked';
}

function cannotOpen(path: string): ToolError {
  return new ToolError(
    'UNREADABLE',
    `Jupyter could not open "${path}": it is not UTF-8 text, or it is a notebook with a byte-order mark, which any edit removes.`
  );
}
