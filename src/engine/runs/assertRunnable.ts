import { ToolError } from '../core/errors';
import { currentText } from '../core/textChange';
import type { SeenTexts } from '../documents/seenTexts';
import type { INotebookView } from '../notebooks/notebook';
import { assertWritable, findCell, nameOf } from '../notebooks/notebook';
import { cellSubject } from '../notebooks/planEdits';

/** Throws if someone has deleted, restricted or changed a cell since it was queued. */
export function assertRunnable(
  notebook: INotebookView,
  cellId: string,
  source: string,
  seen: SeenTexts
): void {
  const found = findCell(notebook, cellId);
  assertWritable(notebook, found.cell);
  if (found.cell.source !== source || found.cell.type !== 'code') {
    throw new ToolError(
      'STALE_CELL',
      `The text of ${nameOf(notebook, found.cell)} changed while it was queued, so it did not run. Check it, then run it again.`,
      currentText(found.cell.source, cellSubject(notebook, found.cell, seen))
    );
  }
}
