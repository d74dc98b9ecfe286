import { delay } from '../core/async';
import type { Fields } from '../core/errors';
import { ignore } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import type { Holders } from '../documents/holders';
import { assertMayRead } from '../guardrails/files';
import type { OtherNames } from '../guardrails/otherNames';
import type { Kernels } from '../kernels/kernels';
import { namedSpecOf } from '../kernels/kernelSpecs';
import type { INotebook } from '../notebooks/notebook';
import { findCell } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { ICall } from '../ports/call';
import { windowOf } from '../ports/call';
import type { IOpenRequest, IWindow } from '../ports/window';
import type { Files } from '../storage/files';

const NEW_TAB_POLL_MS = 100;
const NEW_TAB_POLLS = 100;

export interface IOpenerParts {
  files: Files;
  holders: Holders;
  kernels: Kernels;
  notebooks: Notebooks;
  otherNames: OtherNames;
}

/** Shows documents to the user, in the window that holds them. */
export class Opener {
  constructor(private _parts: IOpenerParts) {}

  /** Gives the result of `open_document`. */
  async open(
    path: string,
    cellId: string | undefined,
    call: ICall
  ): Promise<Fields> {
    const { files, holders, notebooks, otherNames } = this._parts;
    assertMayRead(path);
    const request: IOpenRequest = { path, kernel: 'start', callId: call.id };
    if (isNotebookPath(path) || cellId !== undefined) {
      const notebook = await notebooks.read(path);
      request.cellId = cellId && findCell(notebook, cellId).cell.id;
      request.kernel = await this._kernelOnOpening(notebook, call);
    } else {
      await files.statDocument(path);
      await otherNames.assertFile(path);
    }
    const window =
      (await holders.windowOf(path)) ?? windowOf(call, 'open_document');
    const note =
      'It is shown in another browser tab, which the user may have to switch to.';
    return {
      ...(window.id !== call.window?.id && { note }),
      ...(await this._show(window, request))
    };
  }

  /** Opens a new notebook behind what the user is looking at, where a page has room for it. */
  async openInBackground(
    path: string,
    spec: string,
    call: ICall
  ): Promise<void> {
    const { window, policy, id: callId } = call;
    if (window && !(await window.view.info()).showsOneDocument) {
      const kernel = policy.execution === 'none' ? 'forbidden' : 'start';
      if (kernel === 'start') {
        await window.kernels.startAhead(path, spec);
      }
      await window.view.open({ path, background: true, kernel, callId });
    }
  }

  /** For a link in the Agent panel. */
  async openForOwner(
    window: IWindow,
    path: string,
    cellId?: string
  ): Promise<'shown' | 'noSuchCell' | 'otherWindow'> {
    const { files, holders, notebooks } = this._parts;
    const copies = await holders.copiesOf(path);
    if (
      copies.length &&
      !copies.some(({ windowId }) => windowId === window.id)
    ) {
      return 'otherWindow';
    }
    let found: string | undefined;
    if (cellId) {
      const { cells, ids } = await notebooks.readAsOwner(path);
      const id = ids.resolve(cellId);
      found = cells.find(cell => cell.id === id)?.id;
    } else if (copies.length === 0) {
      await files.statDocument(path);
    }
    await this._show(window, { path, cellId: found, kernel: 'start' });
    return cellId && !found ? 'noSuchCell' : 'shown';
  }

  private async _show(window: IWindow, request: IOpenRequest): Promise<Fields> {
    const { path, cellId } = request;
    const opened = await window.view.open(request);
    const shows = opened.newTab ? await this._newTab(path) : window;
    if (!shows) {
      return { ...opened, note: 'The new tab is still loading.' };
    }
    if (cellId === undefined || opened.background) {
      return { ...opened };
    }
    // The window learns the ids of the cells when they are first read from it.
    await this._parts.notebooks.readAsOwner(path);
    return { ...opened, ...(await shows.view.showCell(request)) };
  }

  /** Until the new tab holds the document, calls would go to the stored file. */
  private async _newTab(path: string): Promise<IWindow | undefined> {
    for (let poll = 0; poll < NEW_TAB_POLLS; poll++) {
      const window = await this._parts.holders.windowOf(path);
      if (window) {
        return window;
      }
      await delay(NEW_TAB_POLL_MS);
    }
    return undefined;
  }

  private async _kernelOnOpening(
    notebook: INotebook,
    { policy }: ICall
  ): Promise<IOpenRequest['kernel']> {
    if (policy.execution === 'none') {
      return 'forbidden';
    }
    const spec = await this._parts.kernels.specs
      .chooseFor(notebook)
      .catch(ignore('KERNEL_UNAVAILABLE'));
    return spec && spec.name === namedSpecOf(notebook) ? 'start' : 'pick';
  }
}
