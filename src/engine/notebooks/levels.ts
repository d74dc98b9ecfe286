import { digest } from '../core/text';
import type { Access } from '../guardrails/access';
import { ACCESS_KEY, accessIn, stricter } from '../guardrails/access';
import type { ILevels, ISavedCell } from '../ports/documents';
import type { ICell } from './cell';

/** The levels that hold for a notebook because some copy of it has them. */
export interface IOtherLevels {
  notebook: Access;
  cells: ReadonlyMap<string, Access>;
  anyCell: boolean;
}

interface ICopy {
  cells: readonly ICell[];
  savedCells: readonly ISavedCell[];
  storesIds: boolean;
}

export function levelsIn(
  notebookLevel: unknown,
  cells: readonly Pick<ICell, 'id' | 'source' | 'metadata'>[]
): ILevels {
  return {
    notebook: accessIn(notebookLevel),
    cells: cells.flatMap((cell, index) => {
      const access = accessIn(cell.metadata(ACCESS_KEY));
      return access === 'write'
        ? []
        : { id: cell.id, digest: digest(cell.source), index, access };
    })
  };
}

/**
 * The strictest of several copies' levels, for the cells of one copy. `own` are
 * that copy's earlier levels, whose ids can be trusted in any format.
 */
export function strictestLevels(
  { cells, savedCells, storesIds }: ICopy,
  own: readonly ILevels[],
  others: readonly ILevels[]
): IOtherLevels {
  const levels = new Map<string, Access>();
  const raise = (id: string | undefined, access: Access): void => {
    if (id !== undefined && access !== 'write') {
      levels.set(id, stricter(levels.get(id) ?? 'write', access));
    }
  };
  own.flatMap(each => each.cells).forEach(c => raise(c.id, c.access));
  // `own` has other ids if this read is the one that named the cells.
  savedCells.forEach(c => raise(c.id, c.access));
  const restricted = others.flatMap(each => each.cells);
  const ids = new Set(restricted.length ? cells.map(cell => cell.id) : []);
  let texts: { id: string; digest: string }[] | undefined;
  for (const { id, digest: wanted, index, access } of restricted) {
    if (id !== undefined && ids.has(id)) {
      raise(id, access);
      continue;
    }
    // The user may have changed and moved the cell since the copies parted.
    texts ??= [
      ...savedCells,
      ...cells.map(cell => ({ id: cell.id, digest: digest(cell.source) }))
    ];
    const alike = texts.filter(each => each.digest === wanted);
    // With no id to go by, a cell whose text differs is known only by its place.
    const guess = storesIds ? [] : savedCells.slice(index, index + 1);
    (alike.length ? alike : guess).forEach(cell => raise(cell.id, access));
  }
  const notebook = [...own, ...others]
    .map(each => each.notebook)
    .reduce(stricter, 'write');
  const anyCell = [...own, ...others].some(each => each.cells.length > 0);
  return { notebook, cells: levels, anyCell };
}
