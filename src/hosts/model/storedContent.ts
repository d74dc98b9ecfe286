import type { YNotebook } from '@jupyter/ydoc';

import { sameWork } from '../../engine/notebooks/merge/cellParts';
import type {
  IIdentifiedCell,
  INotebookContent
} from '../../engine/ports/documents';
import type { ModelCell } from './modelCell';

/**
 * What an open notebook held when it was last loaded or saved. JupyterLab's
 * `dirty` cannot stand for that: a save clears it though keys were typed meanwhile.
 */
export class StoredContent {
  constructor(
    private _shared: YNotebook,
    private _cells: () => readonly ModelCell[],
    private _onSet: (content: INotebookContent) => void
  ) {}

  get content(): INotebookContent {
    return this._stored;
  }

  set content(content: INotebookContent) {
    this._stored = content;
    this._onSet(content);
  }

  get hasUnsavedWork(): boolean {
    return !sameWork(this.now(), this._stored);
  }

  /** Whether it differs from what is stored by more than agents' edits and runs. */
  get hasUsersEdits(): boolean {
    const now = this.now();
    return ![this._stored, this._agents ?? this._stored].some(each =>
      sameWork(now, each, this._ranByAgent)
    );
  }

  /** The notebook as it is. Only the cells that have changed are copied anew. */
  now(): INotebookContent {
    const cells = this._cells().map(cell => {
      const known = this._copies.get(cell);
      const copy =
        known?.version === cell.version
          ? known.copy
          : { id: cell.id, cell: cell.shared.toJSON() };
      this._copies.set(cell, { version: cell.version, copy });
      return copy;
    });
    return { cells, metadata: this._shared.getMetadata() };
  }

  /** Runs `change`, whose effect is not the user's edit. */
  notUsers(change: () => void): void {
    const hadUsersEdits = this.hasUsersEdits;
    change();
    this._agents = hadUsersEdits ? undefined : this.now();
  }

  noteRun(cellId: string, byAgent: boolean): void {
    this._ranByAgent[byAgent ? 'add' : 'delete'](cellId);
  }

  followIds(renamed: ReadonlyMap<string, string>): void {
    for (const each of this._stored.cells) {
      each.id = renamed.get(each.id) ?? each.id;
    }
  }

  /** As agents last left it, if the user had no unsaved edits then. */
  private _agents?: INotebookContent;
  private _copies = new WeakMap<
    ModelCell,
    { version: number; copy: IIdentifiedCell }
  >();
  private _ranByAgent = new Set<string>();
  private _stored: INotebookContent = { cells: [], metadata: {} };
}
