import { invalid, messageOf, ToolError } from '../core/errors';
import { assertSeen } from '../core/textChange';
import type { SeenTexts } from '../documents/seenTexts';
import type { IIndexedCell, INotebook } from '../notebooks/notebook';
import { assertWritable, findCell, visibleCells } from '../notebooks/notebook';
import { cellSubject } from '../notebooks/planEdits';

export interface ISelection {
  cellIds?: string[];
  /** Without `cellIds`, all cells from this one on. */
  fromCellId?: string;
  skipCellIds?: string[];
  /** With one cell: the run goes ahead only if its text has this hash. */
  sourceHash?: string;
}

/** The cells that a run is of. Throws unless every one of them may run. */
export function select(
  notebook: INotebook,
  { cellIds, fromCellId, skipCellIds = [], sourceHash }: ISelection,
  seen: SeenTexts
): { cells: IIndexedCell[]; hiddenCellCount?: number } {
  assertWritable(notebook);
  const find = (id: string): IIndexedCell => findCell(notebook, id);
  let cells = cellIds?.map(find);
  let hiddenCellCount: number | undefined;
  if (!cells) {
    const start = fromCellId === undefined ? 0 : find(fromCellId).index;
    const skipped = new Set(skipCellIds.map(id => find(id).index));
    const visible = visibleCells(notebook).filter(
      ({ index }) => index >= start
    );
    hiddenCellCount =
      notebook.cells.length - start - visible.length || undefined;
    cells = visible.filter(
      ({ cell, index }) => cell.type === 'code' && !skipped.has(index)
    );
  }
  if (new Set(cells.map(({ index }) => index)).size < cells.length) {
    throw invalid('cellIds names a cell twice.');
  }
  try {
    cells.forEach(({ cell }) => assertWritable(notebook, cell));
  } catch (error) {
    const hint = cellIds ? '' : ' skipCellIds leaves it out.';
    throw new ToolError('READ_ONLY', `Nothing ran. ${messageOf(error)}${hint}`);
  }
  if (sourceHash) {
    const [{ cell }] = cells;
    assertSeen(cell.source, sourceHash, cellSubject(notebook, cell, seen));
  }
  return { cells, hiddenCellCount };
}
