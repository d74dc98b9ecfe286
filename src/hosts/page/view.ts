import type { JupyterFrontEnd } from '@jupyterlab/application';

import type {
  IFigure,
  IFocus,
  IImages,
  IOpenRequest,
  IPageInfo,
  IShown,
  IView
} from '../../engine/ports/window';
import type { Opener } from './bridge/opener';
import type { CallDialogs } from './dialogs/dialogs';
import { focusIn } from './documents/focus';
import type { OpenDocuments } from './documents/openDocuments';
import type { UserInput } from './userInput';

export interface IViewParts {
  dialogs: CallDialogs;
  open: OpenDocuments;
  opener: Opener;
  shell: JupyterFrontEnd.IShell;
  userInput: UserInput;
}

/** What the user sees in this page, for the engine. */
export class PageView implements IView {
  constructor(
    private _app: Omit<IPageInfo, 'dirty'>,
    private _parts: IViewParts
  ) {}

  async info(): Promise<IPageInfo> {
    const dirty = this._parts.open.all.map(
      ({ id, context }) => [id, context.model.dirty] as const
    );
    const { lastInputAt } = this._parts.userInput;
    const idleMs = lastInputAt ? Date.now() - lastInputAt : undefined;
    return { ...this._app, dirty: Object.fromEntries(dirty), idleMs };
  }

  async focus(): Promise<IFocus | undefined> {
    return focusIn(this._parts.shell.currentWidget, this._parts.open);
  }

  open(request: IOpenRequest): Promise<IShown> {
    const { dialogs, opener } = this._parts;
    const callId = request.background ? undefined : request.callId;
    return dialogs.during(callId, () => opener.open(request));
  }

  showCell(request: IOpenRequest): Promise<IShown> {
    return this._parts.opener.showCell(request);
  }

  async draw(figures: IFigure[]): Promise<IImages> {
    const { rasterise } = await import('./figures/rasterise');
    return rasterise(
      figures.map(({ place, ...figure }) => {
        const notebook = place && this._parts.open.notebookAt(place.path);
        const area = notebook?.outputAreaAt(notebook.indexOf(place!.cellId));
        return { ...figure, node: area?.widgets[place!.position]?.node };
      })
    );
  }
}
