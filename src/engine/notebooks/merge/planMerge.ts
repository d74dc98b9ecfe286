import type * as nbformat from '@jupyterlab/nbformat';

import type { IChange } from '../../activity/change';
import { sourceOf } from '../../activity/change';
import type { Fields } from '../../core/errors';
import type { CellOperation, IIdentifiedCell } from '../../ports/documents';
import type { ICell } from '../cell';
import { operationsOf } from '../cellOperations';
import { Draft } from '../draft';
import { unmoved } from './cellOrder';
import { plainOutputs, same, sameCell, sameRun } from './cellParts';

/** The fewest changes that turn `cells` into `wanted`. A move clones a cell, so `pinned` ones stay put. */
export function changesTo(
  cells: readonly ICell[],
  wanted: readonly IIdentifiedCell[],
  pinned?: ReadonlySet<string>
): IChange[] {
  const draft = new Draft(cells);
  const order = wanted.map(({ id }) => id);
  const kept = new Set(order);
  const indexOf = (id: string): number =>
    draft.cells.findIndex(cell => cell.id === id);
  cells.forEach(({ id }) => kept.has(id) || draft.remove(indexOf(id)));
  const had = new Map(cells.map(cell => [cell.id, cell]));
  const staying = unmoved(order, [...had.keys()], pinned);
  wanted.forEach(({ id, cell }, index) => {
    if (!staying.has(id)) {
      const [from, gap] = [indexOf(id), indexOf(order[index - 1]) + 1];
      if (from < 0) {
        draft.insert(gap, id, withPlainOutputs(cell));
      } else {
        draft.replace(from, () => cell, gap > from ? gap - 1 : gap);
      }
    } else if (!sameCell(had.get(id)!.toJSON(), cell)) {
      draft.replace(indexOf(id), () => cell);
    }
  });
  return draft.changes;
}

/** Like `operationsOf`, but a cell that stays in its place keeps its editor, whatever changes in it. */
export function operationsFor(
  changes: readonly IChange[],
  wanted: readonly IIdentifiedCell[]
): CellOperation[] {
  const indexes = new Map(wanted.map(({ id }, index) => [id, index]));
  const outputs: CellOperation[] = [];
  const operations = changes.flatMap((change): CellOperation[] => {
    const { id, before, after } = change;
    const isInPlace =
      before &&
      after &&
      before.index === after.index &&
      before.cell.cell_type === after.cell.cell_type;
    if (!isInPlace) {
      return operationsOf({ changes: [change] });
    }
    const { cell, index } = after;
    if (!sameRun(before.cell, cell)) {
      const execution = {
        outputs: plainOutputs(cell),
        executionCount: cell.execution_count as number | null,
        trusted: cell.metadata.trusted === true
      };
      const index = indexes.get(id)!;
      outputs.push({ type: 'setOutputs', id, index, execution });
    }
    const { metadata, attachments = {} } = cell;
    const whole = { metadata, attachments: attachments as Fields };
    const { tags } = metadata;
    return [{ type: 'update', id, index, source: sourceOf(cell), tags, whole }];
  });
  return [...operations, ...outputs];
}

/** The keys to set, with `null` for those to remove. */
export function metadataChanges(before: Fields, after: Fields): Fields {
  return Object.fromEntries(
    Object.keys({ ...before, ...after })
      .filter(key => !same(before[key], after[key]))
      .map(key => [key, after[key] ?? null])
  );
}

function withPlainOutputs(cell: nbformat.ICell): nbformat.ICell {
  const plain = { ...cell, source: sourceOf(cell) };
  return cell.cell_type === 'code'
    ? { ...plain, outputs: plainOutputs(cell) }
    : plain;
}
