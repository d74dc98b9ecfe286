import type * as nbformat from '@jupyterlab/nbformat';

import { KeyedQueue } from '../core/async';
import type { Fields } from '../core/errors';
import type { Document } from '../documents/document';
import type {
  ICellText,
  IDocuments,
  INotebookDelta,
  IOpenDocument,
  ISavedCell,
  IUserRun
} from '../ports/documents';
import type { ICell } from './cell';
import { JsonCell } from './cell';
import type { INotebook, OutputsOf } from './notebook';

export interface IWindowCopy extends INotebook {
  readonly version: number;
  readonly storesIds: boolean;
  readonly savedCells: readonly ISavedCell[];
  readonly allMetadata: Fields;
}

/** The engine's picture of a notebook in a window. It asks only for what has changed. */
export class WindowNotebook {
  constructor(
    private _documents: IDocuments,
    private _onUserRuns: (document: Document, runs: IUserRun[]) => void
  ) {}

  /** Gives nothing if the notebook has closed, or a wanted cell has just gone. */
  read(
    open: IOpenDocument,
    document: Document,
    outputsOf?: OutputsOf
  ): Promise<IWindowCopy | undefined> {
    return this._turns.run('', async () => {
      const delta = await this._fetchDelta(open, document);
      if (!delta) {
        return undefined;
      }
      this._take(delta);
      this._onUserRuns(document, delta.userRuns);
      const wanted = outputsOf?.(this._copy(document, delta)) ?? [];
      const loaded = await this._load(open.id, wanted);
      return loaded ? this._copy(document, delta) : undefined;
    });
  }

  private async _fetchDelta(
    { id, modified = '' }: IOpenDocument,
    { ids }: Document
  ): Promise<INotebookDelta | undefined> {
    const delta = await this._documents.readNotebook(id, this._version);
    if (!delta || delta.named) {
      delta?.cells.forEach(cell => ids.register(cell.id));
      return delta;
    }
    const adopted = ids.adopt(
      delta.cells.map(({ id, nativeId = id, source }) => ({
        nativeId,
        source
      })),
      modified,
      delta.storesIds
    );
    const renamed = new Map(
      delta.cells.flatMap(({ id }, i) =>
        id === adopted[i] ? [] : [[id, adopted[i]] as const]
      )
    );
    await this._documents.nameCells(id, Object.fromEntries(renamed));
    const named = renamed.size
      ? await this._documents.readNotebook(id, 0)
      : { ...delta, userRuns: [] };
    const earlier = delta.userRuns.map(run => ({
      ...run,
      cellId: renamed.get(run.cellId) ?? run.cellId
    }));
    named?.cells.forEach(cell => ids.register(cell.id));
    return named && { ...named, userRuns: [...earlier, ...named.userRuns] };
  }

  private _take(delta: INotebookDelta): void {
    const { version, order, cells, savedCells, metadata } = delta;
    this._savedCells = savedCells ?? this._savedCells;
    this._version = version;
    this._metadata = metadata ?? this._metadata;
    this._replace(
      cells.map(text => new CellWithoutOutputs(text)),
      order
    );
  }

  private async _load(id: string, cells: readonly ICell[]): Promise<boolean> {
    const missing = cells
      .filter(cell => cell instanceof CellWithoutOutputs)
      .map(cell => cell.id);
    const whole = missing.length
      ? await this._documents.readCells(id, missing)
      : {};
    if (!whole || missing.some(each => !Object.hasOwn(whole, each))) {
      return false;
    }
    this._replace(missing.map(each => new JsonCell(each, whole[each])));
    return true;
  }

  private _replace(cells: ICell[], order?: string[]): void {
    if (order) {
      const byId = new Map([...this._cells, ...cells].map(c => [c.id, c]));
      this._cells = order.map(id => byId.get(id)!);
    } else if (cells.length) {
      const byId = new Map(cells.map(cell => [cell.id, cell]));
      this._cells = this._cells.map(cell => byId.get(cell.id) ?? cell);
    }
  }

  private _copy(document: Document, delta: INotebookDelta): IWindowCopy {
    const { version, storesIds, placeholderId, typingIn, busy } = delta;
    const metadata = this._metadata;
    return {
      document,
      path: document.path,
      ids: document.ids,
      cells: this._cells,
      metadata: key => metadata[key],
      allMetadata: metadata,
      isSaved: false,
      placeholderId,
      typingIn,
      userRuns: busy,
      savedCells: this._savedCells,
      storesIds,
      version
    };
  }

  private _cells: readonly ICell[] = [];
  private _metadata: Fields = {};
  private _savedCells: readonly ISavedCell[] = [];
  private _turns = new KeyedQueue();
  private _version = 0;
}

/** Throws if asked for more, since "no outputs" would be a wrong answer. */
class CellWithoutOutputs implements ICell {
  constructor(private _text: ICellText) {
    this.id = _text.id;
    this.type = _text.type;
    this.source = _text.source;
    this.executionCount = _text.executionCount;
  }

  readonly id: string;
  readonly type: string;
  readonly source: string;
  readonly executionCount: number | null;

  get outputs(): nbformat.IOutput[] {
    return this.toJSON().outputs as nbformat.IOutput[];
  }

  get attachments(): nbformat.IAttachments {
    return this.toJSON().attachments as nbformat.IAttachments;
  }

  metadata(key: string): unknown {
    return this._text.metadata[key];
  }

  toJSON(): nbformat.ICell {
    throw new Error(`The outputs of cell ${this.id} were not asked for`);
  }
}
