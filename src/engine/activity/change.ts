import type * as nbformat from '@jupyterlab/nbformat';

import { plainLines } from '../core/lineEnds';

export interface IPlacedCell {
  index: number;
  cell: nbformat.ICell;
}

/**
 * What happens to one cell. An added cell has no `before`, and a deleted one
 * no `after`. In a list, each index counts on the changes before it.
 */
export interface IChange {
  /** Empty where the cell stands for a text file. */
  id: string;
  before?: IPlacedCell;
  after?: IPlacedCell;
  /** The cell that stood above `before`, which is where undo puts it back. */
  previousId?: string;
}

/** A cell's text, with `\n` for every line end. */
export function sourceOf(cell: nbformat.ICell): string {
  return plainLines([cell.source ?? ''].flat().join(''));
}
