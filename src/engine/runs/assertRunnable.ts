import { ToolError } from '../core/errors';
import { currentText } from '../core/textChange';
import type { IIndexedCell, INotebookView } from '../notebooks/notebook';
import { assertWritable, findCell, nameOf } from '../notebooks/notebook';

/** A queued cell, unless the user has deleted, restricted or changed it since. */
export function stillRunnable(
  notebook: INotebookView,
  cellId: string,
  source: string
): IIndexedCell {
  const found = findCell(notebook, cellId);
  assertWritable(notebook, found.cell);
  if (found.cell.source !== source) {
    throw new ToolError(
      'STALE_CELL',
      `The text of ${nameOf(notebook, found.cell)} changed while it was queued, so it did not run. Check it, then run it again.`,
      currentText(found.cell.source, 'source')
    );
  }
  return found;
}
