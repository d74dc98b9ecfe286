import type * as nbformat from '@jupyterlab/nbformat';

import type { Fields } from '../core/errors';
import { mask } from '../core/secrets';
import { hashText } from '../core/text';
import type { ActivityState } from '../activity/activityState';
import { tagsOf } from '../notebooks/cell';
import type { IIndexedCell, INotebook } from '../notebooks/notebook';
import { accessOf, runStateOf, visibleCells } from '../notebooks/notebook';
import type { IFigure } from '../ports/window';
import {
  renderAttachments,
  renderError,
  renderOutputs
} from '../render/outputs';

const WIDGET_STATE = 'application/vnd.jupyter.widget-state+json';

interface ISavedWidget {
  model_name?: string;
  state?: Fields;
}

export interface IPresenterOptions {
  /** The widgets' values in the kernel, by model id. */
  liveWidgets: Record<string, Fields | undefined>;
  /** Code that the agent ran in no cell, which tracebacks may quote. */
  ownCode: string;
  /** The agent gets the figures with the result, and needs no screenshot. */
  sendsImages: boolean;
}

/** Turns a notebook's cells and outputs into what an agent reads. */
export class CellPresenter {
  /** `notebook` is absent for a kernel that has none. */
  constructor(
    private _notebook: INotebook | undefined,
    private _activity: ActivityState,
    private _options: IPresenterOptions
  ) {}

  id(cellId: string): string {
    return this._notebook?.ids.shorten(cellId) ?? cellId;
  }

  /** The fields of a cell in a read; `text` has its source, hash and output. */
  cell({ cell, index }: IIndexedCell, text: Fields): Fields {
    const notebook = this._notebook!;
    const tags = tagsOf(cell);
    const { ranHash } = this._activity.cell(notebook.path, cell.id);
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
        ? renderAttachments(attachments)
        : undefined,
      tags: tags.length ? tags : undefined,
      state: runStateOf(notebook, cell.id),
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
      renderOutputs(outputs, {
        widget,
        detached: this._options.ownCode !== '',
        takesImages: this._options.sendsImages,
        visibleCode: this._visibleCode
      })
    );
  }

  error(
    name: string,
    value: string
  ): { errorName: string; errorValue: string } {
    return renderError(name, value, this._visibleCode);
  }

  figures(outputs: readonly nbformat.IOutput[], cellId?: string): IFigure[] {
    const path = this._notebook?.path;
    return outputs.flatMap(({ data }, position) =>
      data
        ? {
            cellId: cellId && this.id(cellId),
            data: data as nbformat.IMimeBundle,
            place: path && cellId ? { path, cellId, position } : undefined
          }
        : []
    );
  }

  private _widget(modelId: string): Fields | undefined {
    const notebook = this._notebook;
    const { liveWidgets } = this._options;
    const live = Object.hasOwn(liveWidgets, modelId)
      ? liveWidgets[modelId]
      : undefined;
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
      const notebook = this._notebook;
      const visible = notebook ? visibleCells(notebook) : [];
      const sources = (): string[] => [
        this._options.ownCode,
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
