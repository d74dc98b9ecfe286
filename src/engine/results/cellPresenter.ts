import type * as nbformat from '@jupyterlab/nbformat';

import type { IFigure } from '../call';
import type { NotebookActivity } from '../activity/notebookActivity';
import type { Fields } from '../core/errors';
import { mask } from '../core/secrets';
import { hashText } from '../core/text';
import { tagsOf } from '../notebooks/cell';
import type { IIndexedCell, INotebook } from '../notebooks/notebook';
import { accessOf, visibleCells } from '../notebooks/notebook';
import { OpenNotebook } from '../../hosts/page/documents/openNotebook';
import { hashFields } from '../documents/readLedger';
import type { WatchedKernel } from '../kernels/watchedKernel';
import type * as Render from '../render/outputs';
import type { IPage } from '../tools/services';

const WIDGET_STATE = 'application/vnd.jupyter.widget-state+json';

interface ISavedWidget {
  model_name?: string;
  state?: Fields;
}

/** Turns a notebook's cells and outputs into what an agent reads. */
export class CellPresenter {
  /** `notebook` is absent for a kernel that has none. */
  static async of(
    notebook: INotebook | undefined,
    page: IPage
  ): Promise<CellPresenter> {
    return new CellPresenter(await import('../render/outputs'), notebook, page);
  }

  private constructor(
    readonly render: typeof Render,
    private _notebook: INotebook | undefined,
    private _page: IPage
  ) {}

  /** The kernel whose live widgets to read, where it is not the notebook's. */
  kernel?: WatchedKernel;
  /** Code that the agent ran in no cell, which tracebacks may quote. */
  ownCode = '';
  /** The agent gets the figures with the result, and needs no screenshot. */
  sendsImages = false;

  id(cellId: string): string {
    return this._notebook?.ids.shorten(cellId) ?? cellId;
  }

  /** The hash of a cell that has run with this source. */
  hashOf(cellId: string, source: string): Fields {
    return hashFields(this._notebook!.ids, cellId, source);
  }

  /** The fields of a cell in a read; `text` has its source, hash and output. */
  cell({ cell, index }: IIndexedCell, text: Fields): Fields {
    const notebook = this._notebook!;
    const tags = tagsOf(cell);
    const ranHash = this._activity.ranHashes.get(cell.id);
    const { attachments = {} } = cell;
    const locked =
      accessOf(notebook, cell) === 'read' ||
      cell.metadata('editable') === false;
    return {
      index,
      id: this.id(cell.id),
      type: cell.type,
      executionCount: cell.executionCount ?? undefined,
      ...text,
      attachments: Object.keys(attachments).length
        ? this.render.renderAttachments(attachments)
        : undefined,
      tags: tags.length ? tags : undefined,
      state: this._activity.stateOf(cell.id),
      outdated: (ranHash && ranHash !== hashText(cell.source)) || undefined,
      readOnly: locked || undefined
    };
  }

  output(outputs: readonly nbformat.IOutput[]): string {
    if (outputs.length === 0) {
      return '';
    }
    const widget = (modelId: string): Fields | undefined =>
      this._widget(modelId);
    return mask(
      this.render.renderOutputs(outputs, {
        widget,
        detached: this.ownCode !== '',
        takesImages: this.sendsImages,
        visibleCode: this._visibleCode
      })
    );
  }

  error(
    name: string,
    value: string
  ): { errorName: string; errorValue: string } {
    return this.render.renderError(name, value, this._visibleCode);
  }

  /** The owner may have hidden a cell since the last report on a run. */
  recheckLevels(): void {
    this._visibleLines = undefined;
  }

  figures(outputs: readonly nbformat.IOutput[], cellId?: string): IFigure[] {
    const notebook = this._notebook;
    const index = notebook?.cells.findIndex(({ id }) => id === cellId) ?? -1;
    const shown =
      notebook instanceof OpenNotebook
        ? notebook.outputAreaAt(index)?.widgets
        : undefined;
    return outputs.flatMap(({ data }, position) =>
      data
        ? {
            cellId: cellId && this.id(cellId),
            data: data as nbformat.IMimeBundle,
            node: shown?.[position]?.node
          }
        : []
    );
  }

  private get _activity(): NotebookActivity {
    return this._page.activity.notebook(this._notebook!.path);
  }

  private _widget(modelId: string): Fields | undefined {
    const notebook = this._notebook;
    const kernel =
      this.kernel ?? (notebook && this._page.kernels.known(notebook));
    const live = kernel?.widgets.get(modelId);
    if (live || !notebook) {
      return live;
    }
    const metadata = (this._savedWidgets ??= (notebook.metadata('widgets') ??
      {}) as Fields);
    const bundle = (metadata[WIDGET_STATE] ?? {}) as Fields;
    // Colab leaves out the `state` level.
    const saved = (
      (bundle.state ?? bundle) as Record<string, ISavedWidget | undefined>
    )[modelId];
    return saved && { _model_name: saved.model_name, ...saved.state };
  }

  /** With hidden cells, a traceback may quote only lines that are in plain view. */
  private get _visibleCode(): ((line: string) => boolean) | undefined {
    if (this._visibleLines === undefined) {
      const notebook = this._notebook && this._page.latest.of(this._notebook);
      const visible = notebook ? visibleCells(notebook) : [];
      const sources = (): string[] => [
        this.ownCode,
        ...visible.map(({ cell }) => cell.source)
      ];
      this._visibleLines =
        visible.length < (notebook?.cells.length ?? 0) &&
        new Set(
          sources().flatMap(source =>
            source.split('\n').map(line => line.trim())
          )
        );
    }
    const lines = this._visibleLines;
    return lines
      ? (line): boolean => line === '' || lines.has(line)
      : undefined;
  }

  private _savedWidgets?: Fields;
  private _visibleLines?: Set<string> | false;
}
