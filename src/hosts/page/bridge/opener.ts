import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Dialog } from '@jupyterlab/apputils';
import type { CommandRegistry } from '@lumino/commands';
import { PromiseDelegate } from '@lumino/coreutils';

import type { Typing } from '../typing';
import { AFTER_ESCAPE_MS } from '../typing';
import { delay } from '../../../engine/core/async';
import type { Fields } from '../../../engine/core/errors';
import { ToolError } from '../../../engine/core/errors';
import type { Notebooks } from '../../../engine/notebooks/notebooks';
import type { OpenDocuments } from '../documents/openDocuments';
import { blocked } from '../../../engine/guardrails/policy';
import type { TabChannel } from '../tabs/channel';
import type { Claims } from '../tabs/claims';
import type { AiCommands } from './aiCommands';
import { IN_BACKGROUND, userIsTyping } from './focusGuard';

const TOPIC = 'reveal';
const NEW_TAB_POLL_MS = 100;
const NEW_TAB_POLLS = 100;

export interface IOpenRequest {
  path: string;
  cellIndex?: number;
  background?: boolean;
  /** The user asked for it, so their typing does not hold it back. */
  byUser?: boolean;
  /** `pick`: the notebook names no installed kernel, so Jupyter would ask. */
  kernel: 'start' | 'pick' | 'forbidden';
}

export interface IOpenerServices {
  ai: AiCommands;
  channel: TabChannel;
  claims: Claims;
  commands: CommandRegistry;
  notebooks: Notebooks;
  open: OpenDocuments;
  shell: JupyterFrontEnd.IShell;
  showsOneDocument: boolean;
  typing: Typing;
}

/** Shows documents to the user. It never moves their focus or scroll while they type. */
export class Opener {
  constructor(private _services: IOpenerServices) {
    _services.channel.serve(TOPIC, (request: IOpenRequest) =>
      this._reveal(request)
    );
  }

  async open(request: IOpenRequest): Promise<Fields> {
    const { open, shell, showsOneDocument, typing } = this._services;
    if (showsOneDocument && open.at(request.path).length === 0) {
      return this._openTab(request);
    }
    // The user may start to type while it loads, so it comes to the front only then.
    const widgetId = showsOneDocument ? undefined : await this._load(request);
    if (request.background) {
      return {};
    }
    if (!request.byUser) {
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
    return this._reveal(request);
  }

  private _mustStay({ byUser }: IOpenRequest): boolean {
    const { showsOneDocument, typing } = this._services;
    return !byUser && (showsOneDocument ? typing.anywhere : typing.here);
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

  private async _openTab(request: IOpenRequest): Promise<Fields> {
    const { channel, claims, commands, typing } = this._services;
    const { path } = request;
    if (request.kernel === 'forbidden') {
      throw blocked(
        'A new tab would start a kernel, and the owner lets nothing run. Ask the user to open the notebook.'
      );
    }
    if (!request.byUser) {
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
    // Until the new tab holds the document, calls would go to the stored file.
    for (let poll = 0; poll < NEW_TAB_POLLS; poll++) {
      const tab = await claims.holderOf(path);
      if (tab) {
        const shown = await channel.request<Fields>(
          tab,
          TOPIC,
          request,
          10_000
        );
        return { newTab: 'opened', ...shown };
      }
      await delay(NEW_TAB_POLL_MS);
    }
    return { newTab: 'opened', note: 'The new tab is still loading.' };
  }

  private async _reveal(request: IOpenRequest): Promise<Fields> {
    const { path, cellIndex } = request;
    const { notebooks, open } = this._services;
    const document = open.at(path).find(({ kind }) => kind === 'notebook');
    if (!document || cellIndex === undefined) {
      return {};
    }
    await document.loaded;
    const { showCell } = await import('./showCell');
    const mustStop = (): boolean => this._mustStay(request);
    const selector = await showCell(
      notebooks.of(document),
      cellIndex,
      mustStop
    );
    return !selector && mustStop() ? IN_BACKGROUND : { selector };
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
