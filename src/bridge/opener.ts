import { Dialog } from '@jupyterlab/apputils';
import type { CommandRegistry } from '@lumino/commands';
import { PromiseDelegate } from '@lumino/coreutils';

import { delay } from '../core/async';
import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import type { Notebooks } from '../documents/notebooks';
import type { OpenDocuments } from '../documents/openDocuments';
import { blocked } from '../guardrails/policy';
import type { TabChannel } from '../tabs/channel';
import type { Claims } from '../tabs/claims';
import type { AiCommands } from './aiCommands';

const TOPIC = 'reveal';
const NEW_TAB_POLL_MS = 100;
const NEW_TAB_POLLS = 100;

export interface IOpenRequest {
  path: string;
  cellIndex?: number;
  background?: boolean;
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
  showsOneDocument: boolean;
}

/** Shows documents to the user. Nothing else moves their focus or scroll. */
export class Opener {
  constructor(private _services: IOpenerServices) {
    _services.channel.serve(TOPIC, (request: IOpenRequest) =>
      this._reveal(request)
    );
  }

  async open(request: IOpenRequest): Promise<Fields> {
    const { open, showsOneDocument } = this._services;
    if (!showsOneDocument) {
      await this._openHere(request);
    } else if (open.at(request.path).length) {
      window.focus();
    } else {
      return this._openTab(request);
    }
    return { selector: await this._reveal(request) };
  }

  private async _openHere({
    path,
    background,
    kernel
  }: IOpenRequest): Promise<void> {
    const { ai, commands, open } = this._services;
    const failed = new PromiseDelegate<void>();
    // A failure to load shows only as a dialog, and the command never returns.
    const watch = (_: unknown, dialog: Dialog<unknown>): void => {
      const document = open.at(path).at(0);
      const isError = !dialog.node.querySelector('.jp-mod-accept');
      if (document && !document.context.isReady && isError) {
        queueMicrotask(() => {
          dialog.reject();
          document.widgets.forEach(widget => widget.dispose());
          failed.reject(cannotOpen(path));
        });
      }
    };
    Dialog.tracker.widgetAdded.connect(watch);
    try {
      // `open-file` leaves an open document where it is, and always starts a kernel.
      const opening =
        kernel === 'start' && open.at(path).length === 0
          ? ai.openFile(path, !!background)
          : commands.execute('docmanager:open', {
              path,
              options: { activate: !background },
              kernelPreference: { shouldStart: false }
            });
      const loaded = opening.then(() => open.at(path).at(0)?.loaded);
      await Promise.race([loaded, failed.promise]);
    } finally {
      Dialog.tracker.widgetAdded.disconnect(watch);
    }
    if (open.at(path).length === 0) {
      throw cannotOpen(path);
    }
  }

  private async _openTab(request: IOpenRequest): Promise<Fields> {
    const { channel, claims, commands } = this._services;
    const { path } = request;
    if (request.kernel === 'forbidden') {
      throw blocked(
        'A new tab would start a kernel, and the owner lets nothing run. Ask the user to open the notebook.'
      );
    }
    if (
      !(await opensWindow(() => commands.execute('docmanager:open', { path })))
    ) {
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
        const selector = await channel.request(tab, TOPIC, request, 10_000);
        return { newTab: 'opened', selector };
      }
      await delay(NEW_TAB_POLL_MS);
    }
    return { newTab: 'opened', note: 'The new tab is still loading.' };
  }

  private async _reveal({
    path,
    cellIndex
  }: IOpenRequest): Promise<string | undefined> {
    const { notebooks, open } = this._services;
    const document = open.at(path).find(({ kind }) => kind === 'notebook');
    if (!document || cellIndex === undefined) {
      return undefined;
    }
    await document.loaded;
    const { showCell } = await import('./showCell');
    return showCell(notebooks.of(document), cellIndex);
  }
}

/** Jupyter Notebook does not say whether the browser let its new tab open. */
async function opensWindow(action: () => Promise<unknown>): Promise<boolean> {
  // eslint-disable-next-line @typescript-eslint/unbound-method
  const original = window.open;
  let opened = false;
  window.open = (...args): Window | null => {
    const tab = original.apply(window, args);
    opened ||= tab !== null;
    return tab;
  };
  try {
    await action();
  } finally {
    window.open = original;
  }
  return opened;
}

function cannotOpen(path: string): ToolError {
  return new ToolError(
    'UNREADABLE',
    `Jupyter could not open "${path}": it is not UTF-8 text, or it is a notebook with a byte-order mark, which any edit removes.`
  );
}
