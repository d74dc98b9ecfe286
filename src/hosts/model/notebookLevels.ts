import type { NotebookChange, YNotebook } from '@jupyter/ydoc';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import { digest } from '../../engine/core/text';
import type { Access } from '../../engine/guardrails/access';
import { ACCESS_KEY, accessIn, stricter } from '../../engine/guardrails/access';
import { JsonCell } from '../../engine/notebooks/cell';
import { levelsIn } from '../../engine/notebooks/levels';
import type {
  ILevels,
  INotebookContent,
  ISavedCell
} from '../../engine/ports/documents';
import type { ModelCell } from './modelCell';

/** The access levels in an open notebook. */
export class NotebookLevels {
  constructor(
    private _shared: YNotebook,
    private _cells: () => readonly ModelCell[],
    private _nextVersion: () => number
  ) {
    _shared.metadataChanged.connect((_, { key }) => {
      if (key === ACCESS_KEY) {
        this._changed.emit();
      }
    });
  }

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  /** As they are now, and as they were when the notebook was last loaded or saved. */
  get all(): ILevels[] {
    return [this._now(), this._saved ?? []].flat();
  }

  noteStored({ cells, metadata }: INotebookContent): void {
    const stored = cells.map(({ id, cell }) => new JsonCell(id, cell));
    this._saved = levelsIn(metadata[ACCESS_KEY], stored);
    this._savedCells = stored.map(cell => ({
      id: cell.id,
      source: cell.source,
      access: accessIn(cell.metadata(ACCESS_KEY))
    }));
    this._savedVersion = this._nextVersion();
  }

  savedCellsSince(version: number): ISavedCell[] | undefined {
    return this._savedVersion > version
      ? this._savedCells.map(({ source, ...rest }) => ({
          ...rest,
          digest: digest(source)
        }))
      : undefined;
  }

  watch(cell: ModelCell): void {
    const note = (): void => {
      const access = accessIn(cell.metadata(ACCESS_KEY));
      if (access === 'write') {
        this._restricted.delete(cell);
      } else {
        this._restricted.set(cell, access);
      }
    };
    note();
    cell.shared.metadataChanged.connect((_, { key }) => {
      if (key === ACCESS_KEY) {
        note();
        this._changed.emit();
      }
    });
  }

  /**
   * Gives a merged cell the strictest level of its parts. JupyterLab keeps the
   * metadata of one part only, which would show agents a hidden cell's text.
   */
  followCells(
    gone: ModelCell[],
    change: NonNullable<NotebookChange['cellsChange']>
  ): void {
    // A deleted cell's metadata can no longer be read.
    const lost = gone.flatMap(cell => this._restricted.get(cell) ?? []);
    gone.forEach(cell => this._restricted.delete(cell));
    const inserted = change.flatMap(({ insert }) => insert ?? []);
    const deleted = change.reduce((sum, each) => sum + (each.delete ?? 0), 0);
    if (lost.length && deleted > 1 && inserted.length === 1) {
      const own = accessIn(inserted[0].getMetadata(ACCESS_KEY));
      inserted[0].setMetadata(ACCESS_KEY, {
        access: lost.reduce(stricter, own)
      });
    }
    if (lost.length || this._restricted.size) {
      this._changed.emit();
    }
  }

  followIds(renamed: ReadonlyMap<string, string>): void {
    for (const cell of [...(this._saved?.cells ?? []), ...this._savedCells]) {
      cell.id = renamed.get(cell.id!) ?? cell.id;
    }
    this._savedVersion = this._nextVersion();
    this._changed.emit();
  }

  private _now(): ILevels {
    const cells = this._restricted.size ? this._cells() : [];
    return levelsIn(this._shared.getMetadata(ACCESS_KEY), cells);
  }

  private _changed = new Signal<this, void>(this);
  private _restricted = new Map<ModelCell, Access>();
  private _saved?: ILevels;
  private _savedCells: { id: string; source: string; access: Access }[] = [];
  private _savedVersion = 0;
}
