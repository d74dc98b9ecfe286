import type { ICellModel } from '@jupyterlab/cells';
import type { INotebookModel } from '@jupyterlab/notebook';

import type { Access } from '../../../engine/guardrails/access';
import {
  ACCESS_KEY,
  accessIn,
  stricter
} from '../../../engine/guardrails/access';

/**
 * Gives a merged cell the strictest level of its parts. JupyterLab keeps the
 * metadata of one part only, which would show agents a hidden cell's text.
 */
export function keepLevelsOnMerge(model: INotebookModel): void {
  // A deleted cell's metadata can no longer be read.
  const restricted = new Map<ICellModel, Access>();
  const note = (cell: ICellModel): void => {
    const access = accessIn(cell.getMetadata(ACCESS_KEY));
    if (access === 'write') {
      restricted.delete(cell);
    } else {
      restricted.set(cell, access);
    }
  };
  const watch = (cell: ICellModel): void => {
    note(cell);
    cell.metadataChanged.connect(note);
  };
  [...model.cells].forEach(watch);
  model.cells.changed.connect((_, { newValues }) => newValues.forEach(watch));
  model.sharedModel.changed.connect((_, { cellsChange = [] }) => {
    const inserted = cellsChange.flatMap(({ insert }) => insert ?? []);
    const deleted = cellsChange.reduce(
      (sum, each) => sum + (each.delete ?? 0),
      0
    );
    const gone = deleted
      ? [...restricted].filter(([cell]) => cell.isDisposed)
      : [];
    gone.forEach(([cell]) => restricted.delete(cell));
    if (gone.length && deleted > 1 && inserted.length === 1) {
      const own = accessIn(inserted[0].getMetadata(ACCESS_KEY));
      const access = gone.map(([, level]) => level).reduce(stricter, own);
      inserted[0].setMetadata(ACCESS_KEY, { access });
    }
  });
}
