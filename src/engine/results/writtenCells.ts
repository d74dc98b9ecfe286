import type { IChange } from '../activity/change';
import { sourceOf } from '../activity/change';
import type { Fields } from '../core/errors';
import type { INotebookView } from '../notebooks/notebook';
import { hashFields, noteWritten } from '../documents/readLedger';
import { takeFitting } from './paging';

/** The last text that `changes` gave each cell, in the order of writing. */
export function writtenSources(
  changes: readonly IChange[]
): Map<string, string> {
  return new Map(
    changes.flatMap(({ id, after }) =>
      after ? [[id, sourceOf(after.cell)]] : []
    )
  );
}

/**
 * The index, id and hash of each cell that `changes` left in the notebook.
 * `vouchesFor` says whether the call showed that it knew the text with a hash.
 */
export function writtenCells(
  notebook: Pick<INotebookView, 'cells' | 'ids'>,
  changes: readonly IChange[],
  budget: number,
  vouchesFor: (hash: string) => boolean = () => false
): { cells: Fields[]; note?: string } {
  const { ids } = notebook;
  noteWritten(ids, changes, vouchesFor);
  const sources = writtenSources(changes);
  const all = notebook.cells.flatMap(({ id }, index) => {
    const source = sources.get(id);
    return source === undefined
      ? []
      : { index, id: ids.shorten(id), ...hashFields(ids, id, source) };
  });
  const cells = takeFitting(all, budget);
  const more = all.length - cells.length;
  return {
    cells,
    note: more
      ? `${more} more cells were written; read_notebook gives their ids.`
      : undefined
  };
}
