import type { ISharedCell, YNotebook } from '@jupyter/ydoc';
import type * as nbformat from '@jupyterlab/nbformat';
import { UUID } from '@lumino/coreutils';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import { storesIds } from '../../engine/notebooks/storedNotebook';
import type {
  INotebookDelta,
  INotebookFileUpdate,
  INotebookUpdate
} from '../../engine/ports/documents';
import { applyOperations } from './applyOperations';
import { likenessOf, ModelCell } from './modelCell';
import { NotebookLevels } from './notebookLevels';
import { StoredContent } from './storedContent';
import { UserRuns } from './userRuns';

const UUID_LENGTH = 36;
/** A cell that comes back after more deletions than this is a new one. */
const MOST_REMOVED = 1000;

/** A notebook's shared model, with our ids for its cells and a version for each change. */
export class TrackedNotebook {
  constructor(readonly shared: YNotebook) {
    this.levels = new NotebookLevels(
      shared,
      () => this.cells,
      () => ++this._version
    );
    this.stored = new StoredContent(
      shared,
      () => this.cells,
      content => this.levels.noteStored(content)
    );
    this.userRuns = new UserRuns(
      id => this.cell(id),
      (id, byAgent) => this.stored.noteRun(id, byAgent)
    );
    this._list();
    shared.changed.connect((_, { cellsChange, metadataChange }) => {
      if (metadataChange) {
        this._metadataVersion = ++this._version;
      }
      if (cellsChange) {
        const gone = this._list();
        this.levels.followCells(gone, cellsChange);
      }
    });
    this.stored.content = this.stored.now();
  }

  readonly levels: NotebookLevels;
  readonly stored: StoredContent;
  readonly userRuns: UserRuns;

  /** Emitted when ids have come, gone, moved or been replaced. */
  get idsChanged(): ISignal<this, void> {
    return this._idsChanged;
  }

  get cells(): readonly ModelCell[] {
    // Listeners that run before ours can ask while the list is out of date.
    if (this._cells.length !== this.shared.cells.length) {
      this._early.push(...this._list());
    }
    return this._cells;
  }

  get isNamed(): boolean {
    return this._named;
  }

  get storesIds(): boolean {
    return storesIds(this.shared.nbformat_minor);
  }

  cell(id: string): ModelCell | undefined {
    return this._byId.get(id);
  }

  /** Our id for the cell with this id in the model. */
  idOf(nativeId: string): string | undefined {
    const { cells } = this;
    const likely = this.cell(nativeId);
    return likely?.shared.id === nativeId
      ? likely.id
      : cells.find(cell => cell.shared.id === nativeId)?.id;
  }

  deltaSince(since: number): INotebookDelta {
    const { cells } = this;
    return {
      version: this._version,
      named: this._named,
      storesIds: this.storesIds,
      order: this._orderVersion > since ? cells.map(({ id }) => id) : undefined,
      cells: cells
        .filter(cell => cell.version > since)
        .map(cell => cell.text()),
      savedCells: this.levels.savedCellsSince(since),
      metadata:
        this._metadataVersion > since ? this.shared.getMetadata() : undefined,
      placeholderId: this._placeholderId,
      busy: this.userRuns.busy,
      userRuns: this.userRuns.take()
    };
  }

  wholeCells(ids: string[]): Record<string, nbformat.ICell> {
    const found = ids.flatMap(id => this.cell(id) ?? []);
    return Object.fromEntries(
      found.map(cell => [cell.id, cell.shared.toJSON()])
    );
  }

  name(newIds: Record<string, string>): void {
    const renamed = new Map(Object.entries(newIds));
    this._named = true;
    if (renamed.size) {
      for (const cell of this._cells) {
        cell.id = renamed.get(cell.id) ?? cell.id;
        cell.version = ++this._version;
      }
      this._idsByNative.clear();
      this._cells.forEach(cell => this._remember(cell));
      this._list();
      this.stored.followIds(renamed);
      this.levels.followIds(renamed);
    }
  }

  /** Whether nothing that an update touches has changed since it was planned. */
  fits({ since, operations }: INotebookUpdate): boolean {
    return (
      Math.max(this._orderVersion, this._metadataVersion) <= since &&
      operations.every(operation => {
        const cell = this.cell(operation.id);
        // A cell's text can be changed while its outputs stream in.
        const keepsOutputs = operation.type === 'update' && !operation.clear;
        return (
          ((keepsOutputs ? cell?.textVersion : cell?.version) ?? 0) <= since
        );
      })
    );
  }

  /** Leaves `setOutputs` to the caller, as trust lives outside the shared model. */
  apply({ operations, metadata = {} }: INotebookUpdate): void {
    applyOperations(this.shared, operations, (cell, id) => {
      // The user may cut it before an engine reads it.
      this._view(cell, id).likeness = likenessOf(cell);
    });
    for (const [key, value] of Object.entries(metadata)) {
      if (value === null) {
        this.shared.deleteMetadata(key);
      } else {
        this.shared.setMetadata(key, value as nbformat.INotebookMetadata);
      }
    }
  }

  /** The part of taking in a file that is left once `apply` has run, and the outputs are set. */
  finishFollowing({ operations, minorVersion }: INotebookFileUpdate): void {
    if (minorVersion > this.shared.nbformat_minor) {
      this.shared.nbformat_minor = minorVersion;
    }
    for (const operation of operations) {
      // Setting outputs removes the times of their run.
      const times =
        operation.type === 'update' && operation.whole?.metadata.execution;
      if (times) {
        this.cell(operation.id)?.shared.setMetadata(
          'execution',
          times as never
        );
      }
    }
  }

  private get _placeholderId(): string | undefined {
    const [only, second] = this._cells;
    const blank =
      only?.shared.id.length === UUID_LENGTH &&
      !second &&
      only.source === '' &&
      Object.keys(only.shared.getMetadata()).join() === 'trusted' &&
      !only.hasOutputs;
    return blank ? only.id : undefined;
  }

  /** Gives the cells that have left the list. */
  private _list(): ModelCell[] {
    const shared = this.shared.cells;
    const known = shared.map(cell => this._views.get(cell));
    const staying = new Set(known);
    const gone = this._cells.filter(cell => !staying.has(cell));
    gone.forEach(cell => this._noteRemoved(cell));
    const used = new Set(known.map(cell => cell?.id));
    // Moving a cell clones it, and the clone has the same id in the model.
    const claim = (id?: string): string | undefined =>
      id && !used.has(id) && used.add(id) ? id : undefined;
    const native = shared.map(
      (cell, i) => known[i]?.id ?? claim(this._idsByNative.get(cell.id))
    );
    this._cells = shared.map(
      (cell, i) =>
        known[i] ??
        this._view(
          cell,
          native[i] ??
            claim(this._removed.get(likenessOf(cell))) ??
            claim(cell.id) ??
            UUID.uuid4()
        )
    );
    this._byId = new Map(this._cells.map(cell => [cell.id, cell]));
    this._orderVersion = ++this._version;
    this._idsChanged.emit();
    return [...this._early.splice(0), ...gone];
  }

  /** Cut and paste can give a cell a new id in the model. It keeps ours. */
  private _noteRemoved({ id, likeness }: ModelCell): void {
    if (likeness) {
      this._removed.delete(likeness);
      this._removed.set(likeness, id);
    }
    if (this._removed.size > MOST_REMOVED) {
      this._removed.delete(this._removed.keys().next().value!);
    }
  }

  private _view(shared: ISharedCell, id: string): ModelCell {
    const cell = new ModelCell(id, shared, () => ++this._version);
    cell.likeness = this._named ? likenessOf(shared) : undefined;
    this._views.set(shared, cell);
    this._remember(cell);
    this.levels.watch(cell);
    return cell;
  }

  private _remember({ id, shared }: ModelCell): void {
    if (!this._idsByNative.has(shared.id)) {
      this._idsByNative.set(shared.id, id);
    }
  }

  private _byId = new Map<string, ModelCell>();
  private _cells: ModelCell[] = [];
  private _early: ModelCell[] = [];
  private _idsByNative = new Map<string, string>();
  private _idsChanged = new Signal<this, void>(this);
  private _metadataVersion = 1;
  private _named = false;
  private _orderVersion = 1;
  private _removed = new Map<string, string>();
  private _version = 1;
  private _views = new WeakMap<ISharedCell, ModelCell>();
}
