import { JSONExt } from '@lumino/coreutils';

import type { IChange } from '../activity/change';
import { sourceOf } from '../activity/change';
import type { CellOperation } from '../ports/documents';
import { withMetadata } from './cell';
import type { INotebookPlan } from './notebook';

/** A plan as the steps that a window takes in its model. */
export function operationsOf(plan: INotebookPlan): CellOperation[] {
  const { changes = [], executions = [] } = plan;
  return [
    ...changes.flatMap(operationsOfChange),
    ...executions.map(each => ({ ...each, type: 'setOutputs' as const }))
  ];
}

function operationsOfChange(change: IChange): CellOperation[] {
  const { id, before, after } = change;
  if (before && after && canUpdateInPlace(change)) {
    const { cell, index } = after;
    const clears =
      cell.outputs !== before.cell.outputs && isEmpty(cell.outputs);
    const executionCount = cell.execution_count as number | null;
    return [
      {
        type: 'update',
        id,
        index,
        source: sourceOf(cell),
        tags: cell.metadata.tags,
        clear: clears ? { executionCount } : undefined
      }
    ];
  }
  const operations: CellOperation[] = [];
  if (before) {
    operations.push({ type: 'delete', id, index: before.index });
  }
  if (after) {
    const json = { ...after.cell, id: after.cell.id ?? id };
    // Like JupyterLab's own new cells: with no output there is nothing to distrust.
    const harmless = json.cell_type === 'code' && isEmpty(after.cell.outputs);
    const cell = harmless ? withMetadata(json, 'trusted', true) : json;
    operations.push({ type: 'insert', id, index: after.index, cell });
  }
  return operations;
}

function isEmpty(outputs: unknown): boolean {
  return Array.isArray(outputs) && outputs.length === 0;
}

/**
 * Other outputs need a new cell, as trust is read when a cell is made. So does
 * clearing untrusted ones, which an undo could bring back into a trusted cell.
 */
function canUpdateInPlace({ before, after }: IChange): boolean {
  const [old, next] = [before?.cell.outputs, after?.cell.outputs];
  const clearsTrusted = isEmpty(next) && before?.cell.metadata.trusted === true;
  return (
    before?.index === after?.index &&
    before?.cell.cell_type === after?.cell.cell_type &&
    (old === next || clearsTrusted || JSONExt.deepEqual(old ?? [], next ?? []))
  );
}
