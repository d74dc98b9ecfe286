import type {
  ISharedCell,
  YCodeCell,
  YMarkdownCell,
  YNotebook
} from '@jupyter/ydoc';
import type * as nbformat from '@jupyterlab/nbformat';

import { same } from '../../engine/notebooks/merge/cellParts';
import type { CellOperation } from '../../engine/ports/documents';
import { changeText } from './changeText';

type Update = CellOperation & { type: 'update' };

/** Inserts, deletes and updates cells as one undo step. */
export function applyOperations(
  notebook: YNotebook,
  operations: readonly CellOperation[],
  onInserted: (cell: ISharedCell, id: string) => void
): void {
  // The model's own list is brought up to date only after the transaction.
  const cells = [...notebook.cells] as ISharedCell[];
  const { undoManager } = notebook;
  const histories = new Set<NonNullable<YCodeCell['undoManager']>>();
  undoManager.stopCapturing();
  notebook.transact(() => {
    for (const operation of operations) {
      const { type, index } = operation;
      if (type === 'delete') {
        notebook.deleteCell(index);
        cells.splice(index, 1);
      } else if (type === 'insert') {
        const cell = notebook.insertCell(index, operation.cell) as ISharedCell;
        onInserted(cell, operation.id);
        cells.splice(index, 0, cell);
      } else if (type === 'update') {
        // Each cell has an undo history of its own, which gets the step too.
        const history = (cells[index] as YCodeCell).undoManager;
        if (history && history !== undoManager) {
          history.stopCapturing();
          history.addTrackedOrigin(notebook);
          histories.add(history);
        }
        update(cells[index], operation);
      }
    }
  });
  undoManager.stopCapturing();
  for (const history of histories) {
    history.removeTrackedOrigin(notebook);
    history.stopCapturing();
  }
}

function update(cell: ISharedCell, operation: Update): void {
  const { source, tags, whole, clear } = operation;
  changeText(cell, source);
  if (whole) {
    cell.setMetadata(whole.metadata as nbformat.ICellMetadata);
  }
  if (whole && cell.cell_type !== 'code') {
    const text = cell as YMarkdownCell;
    if (!same(text.getAttachments() ?? {}, whole.attachments)) {
      text.setAttachments(whole.attachments as nbformat.IAttachments);
    }
  }
  if (tags) {
    cell.setMetadata('tags', tags);
  } else {
    cell.deleteMetadata('tags');
  }
  if (clear) {
    (cell as YCodeCell).setOutputs([]);
    (cell as YCodeCell).execution_count = clear.executionCount;
  }
}
