import type { IChange } from '../activity/change';
import { sourceOf } from '../activity/change';
import type { Fields } from '../core/errors';
import { hashText } from '../core/text';
import type { CellIds } from '../notebooks/cellIds';

const LONGEST_SOURCE = 2000;

/** For each cell of a notebook, the hash of the text that agents last saw. */
const notebooks = new WeakMap<CellIds, Map<string, string>>();

export function lastSeen(ids: CellIds, cellId: string): string | undefined {
  return sightingsIn(ids).get(cellId);
}

/** Call it with the cells of a read's result, once none can be dropped from it. */
export function noteRead(ids: CellIds, cells: Fields[]): void {
  for (const { id, sourceHash } of cells) {
    if (sourceHash) {
      sightingsIn(ids).set(ids.resolve(id as string)!, sourceHash as string);
    }
  }
}

/**
 * An agent knows the text that it wrote if it knew the text before that.
 * `vouchesFor` says whether its call showed so for the text with a hash.
 */
export function noteWritten(
  ids: CellIds,
  changes: readonly IChange[],
  vouchesFor: (hash: string) => boolean
): void {
  const seen = sightingsIn(ids);
  for (const { id, before, after } of changes) {
    const basis = before && hashText(sourceOf(before.cell));
    if (after && (!basis || seen.get(id) === basis || vouchesFor(basis))) {
      seen.set(id, hashText(sourceOf(after.cell)));
    }
  }
}

/**
 * The hash of a cell for a result that does not show its text.
 *
 * A hash lets an agent replace the text. If that has changed since the agent
 * saw it, the new text comes along, or else the hash stays out.
 */
export function hashFields(
  ids: CellIds,
  cellId: string,
  source: string
): Fields {
  const seen = sightingsIn(ids);
  const sourceHash = hashText(source);
  const changed = (seen.get(cellId) ?? sourceHash) !== sourceHash;
  if (changed && source.length > LONGEST_SOURCE) {
    return {
      note: 'Its text has changed since you read it; read_cell gives it.'
    };
  }
  seen.set(cellId, sourceHash);
  return changed
    ? { sourceHash, source, note: 'Its text has changed since you read it.' }
    : { sourceHash };
}

function sightingsIn(ids: CellIds): Map<string, string> {
  const seen = notebooks.get(ids) ?? new Map<string, string>();
  notebooks.set(ids, seen);
  return seen;
}
