import type { IChange } from '../activity/change';
import { sourceOf } from '../activity/change';
import type { Fields } from '../core/errors';
import type { IEdited } from '../notebooks/notebookEditor';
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

/** The index, id and hash of each cell that an edit left in the notebook. */
export function writtenCells(
  { notebook, changes, seen }: IEdited,
  budget: number
): { cells: Fields[]; note?: string } {
  const written = writtenSources(changes);
  const found = notebook.cells.flatMap(({ id, source }, index) =>
    written.has(id) ? { index, id, source } : []
  );
  const all = seen.hashFields(found).map((fields, i) => ({
    index: found[i].index,
    id: notebook.ids.shorten(found[i].id),
    ...fields
  }));
  const cells = takeFitting(all, budget);
  const more = all.length - cells.length;
  return {
    cells,
    note: more
      ? `${more} more cells were written; read_notebook gives their ids.`
      : undefined
  };
}
