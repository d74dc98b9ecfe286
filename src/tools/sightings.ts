import type { Fields } from '../core/errors';
import { hashText } from '../core/text';
import type { CellIds } from '../documents/cellIds';

const LONGEST_SOURCE = 2000;

const notebooks = new WeakMap<CellIds, Map<string, string>>();

/** For each cell of a notebook, the hash of the text that agents last saw. */
export function sightingsIn(ids: CellIds): Map<string, string> {
  const seen = notebooks.get(ids) ?? new Map<string, string>();
  notebooks.set(ids, seen);
  return seen;
}

/**
 * The hash of a cell for a result that does not show its text.
 *
 * A hash lets an agent replace the text. If that had changed since the agent
 * saw it (`basis` is its hash before this call), the new text comes along, or
 * else the hash stays out.
 */
export function hashFields(
  ids: CellIds,
  cellId: string,
  source: string,
  basis?: string
): Fields {
  const seen = sightingsIn(ids);
  const sourceHash = hashText(source);
  const current = basis ?? sourceHash;
  const changed = (seen.get(cellId) ?? current) !== current;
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
