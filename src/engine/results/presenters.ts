import type * as nbformat from '@jupyterlab/nbformat';

import type { ActivityState } from '../activity/activityState';
import type { Fields } from '../core/errors';
import type { Holders } from '../documents/holders';
import type { IHost } from '../host';
import type { IKernel, Kernels } from '../kernels/kernels';
import type { INotebook } from '../notebooks/notebook';
import type { ICall } from '../ports/call';
import type { IFigure, IImages } from '../ports/window';
import { WIDGET_VIEW } from '../render/outputs';
import { CellPresenter } from './cellPresenter';

/** Gathers from kernels and windows what is needed to present outputs. */
export class Presenters {
  constructor(
    private _activity: ActivityState,
    private _kernels: Kernels,
    private _holders: Holders,
    private _host: Pick<IHost, 'draw'>
  ) {}

  /** A presenter for these outputs. `kernel` has their widgets, if the notebook's has not. */
  async of(
    call: ICall,
    notebook: INotebook | undefined,
    outputs: readonly nbformat.IOutput[],
    { kernel, ownCode = '' }: { kernel?: IKernel; ownCode?: string } = {}
  ): Promise<CellPresenter> {
    const ids = outputs.flatMap(widgetIdOf);
    const asking =
      ids.length === 0
        ? undefined
        : (kernel?.connections.widgets(kernel.connection, ids) ??
          (notebook && this._kernels.widgets(notebook.document, ids)));
    return new CellPresenter(notebook, this._activity, {
      liveWidgets: (await asking?.catch(() => undefined)) ?? {},
      ownCode,
      sendsImages: call.takesImages
    });
  }

  /** Never rejects: a finished call's result must not be lost for want of its images. */
  async draw(
    call: ICall,
    notebook: INotebook | undefined,
    figures: IFigure[]
  ): Promise<IImages | undefined> {
    if (figures.length === 0) {
      return undefined;
    }
    try {
      // Only the window that shows a chart has drawn it.
      const holder = notebook && (await this._holders.windowOf(notebook.path));
      const window = holder ?? call.window;
      return await (window?.view ?? this._host).draw?.(figures);
    } catch {
      const omitted = ['Any figures: the page could not draw them. Reload it.'];
      const drawn = await this._host.draw?.(figures).catch(() => undefined);
      return drawn ?? { images: [], omitted };
    }
  }
}

function widgetIdOf(output: nbformat.IOutput | null): string[] {
  const view = (output?.data as Fields | undefined)?.[WIDGET_VIEW];
  const id = (view as Fields | undefined)?.model_id;
  return typeof id === 'string' ? [id] : [];
}
