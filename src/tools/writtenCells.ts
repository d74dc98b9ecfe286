import type { IChange } from '../activity/change';
import { sourceOf } from '../activity/change';
import type { Fields } from '../core/errors';
import type { INotebookView } from '../documents/notebook';
import { hashFields, noteWritten } from '../documents/sightings';
import { takeFitting } from './paging';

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
  const last = new Map(changes.map(({ id, after }) => [id, after]));
  const all = notebook.cells.flatMap(({ id }, index) => {
    const after = last.get(id);
    return after
      ? {
          index,
          id: ids.shorten(id),
          ...hashFields(ids, id, sourceOf(after.cell))
        }
      : [];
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
