import type * as nbformat from '@jupyterlab/nbformat';

import type { IChange } from '../activity/change';
import type { ICell } from './cell';
import { JsonCell } from './cell';

/** A scratch copy of a notebook's cell list that records what is done to it. */
export class Draft {
  constructor(cells: readonly ICell[]) {
    this.cells = [...cells];
  }

  readonly cells: ICell[];
  readonly changes: IChange[] = [];

  insert(index: number, id: string, cell: nbformat.ICell): void {
    this._record({ id, after: { index, cell } });
  }

  remove(index: number): void {
    this._record(this._leaving(index));
  }

  /** Rewrites the cell at `from`. `to` is its index once it has moved. */
  replace(
    from: number,
    rewrite: (cell: nbformat.ICell) => nbformat.ICell,
    to = from
  ): void {
    const change = this._leaving(from);
    const cell = rewrite(change.before.cell);
    this._record({ ...change, after: { index: to, cell } });
  }

  private _leaving(index: number): IChange & Required<Pick<IChange, 'before'>> {
    const cell = this.cells[index];
    return {
      id: cell.id,
      before: { index, cell: cell.toJSON() },
      previousId: this.cells[index - 1]?.id
    };
  }

  private _record(change: IChange): void {
    applyChange(this.cells, change);
    this.changes.push(change);
  }
}

export function withChanges(
  cells: readonly ICell[],
  changes: readonly IChange[]
): ICell[] {
  const changed = [...cells];
  changes.forEach(change => applyChange(changed, change));
  return changed;
}

export function applyChange(cells: ICell[], change: IChange): void {
  const { id, before, after } = change;
  if (before) {
    cells.splice(before.index, 1);
  }
  if (after) {
    cells.splice(after.index, 0, new JsonCell(id, after.cell));
  }
}
