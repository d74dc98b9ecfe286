import type * as nbformat from '@jupyterlab/nbformat';

import type { IChange } from '../activity/change';
import { sourceOf } from '../activity/change';
import type { ICell } from './cell';
import { JsonCell, withMetadata } from './cell';
import type { CellIds } from './cellIds';
import { applyChange } from './draft';
import type { IExecution, INotebook } from './notebook';

/**
 * A notebook that is open nowhere, as the JSON of its file.
 *
 * A model would rewrite what it does not know; this keeps every key.
 */
export class StoredNotebook implements INotebook {
  static load(
    path: string,
    json: nbformat.INotebookContent,
    ids: CellIds,
    version: string
  ): StoredNotebook {
    const adopted = ids.adopt(
      json.cells.map(cell => ({
        nativeId: cell.id as string | undefined,
        source: sourceOf(cell)
      })),
      version,
      storesIds(json.nbformat_minor)
    );
    const cells = json.cells.map((cell, i) => new JsonCell(adopted[i], cell));
    return new StoredNotebook(
      path,
      { ...json, cells: [] },
      cells,
      ids,
      json.cells.some(cell => 'id' in cell)
    );
  }

  private constructor(
    readonly path: string,
    private _frame: nbformat.INotebookContent,
    readonly cells: ICell[],
    readonly ids: CellIds,
    private _hadIds: boolean
  ) {}

  /** Whether it differs from the file. */
  modified = false;

  /** A copy to change, so that a failed save leaves this one as the file is. */
  copy(): StoredNotebook {
    return new StoredNotebook(
      this.path,
      this._frame,
      [...this.cells],
      this.ids,
      this._hadIds
    );
  }

  metadata(key: string): unknown {
    return this._frame.metadata?.[key];
  }

  apply(changes: readonly IChange[]): void {
    changes.forEach(change => applyChange(this.cells, change));
    this.modified ||= changes.length > 0;
  }

  setExecution(index: number, execution: IExecution): void {
    const cell = this.cells[index];
    // The times in `execution` are those of an earlier run.
    const untimed = withMetadata(cell.toJSON(), 'execution', undefined);
    this.cells[index] = new JsonCell(cell.id, {
      ...withMetadata(untimed, 'trusted', execution.trusted),
      outputs: [...execution.outputs],
      execution_count: execution.executionCount
    });
    this.modified = true;
  }

  setMetadata(key: string, value: unknown): void {
    const metadata = { ...this._frame.metadata, [key]: value };
    this._frame = { ...this._frame, metadata } as nbformat.INotebookContent;
    this.modified = true;
  }

  toJSON(): nbformat.INotebookContent {
    const cells = this.cells.map(cell => {
      const json = cell.toJSON();
      if (storesIds(this._frame.nbformat_minor)) {
        return { ...json, id: cell.id };
      }
      // Undo can bring back a cell from a model, which gives ids in any format.
      return this._hadIds ? json : { ...json, id: undefined };
    });
    return { ...this._frame, cells };
  }
}

export function storesIds(minorVersion: number): boolean {
  return minorVersion >= 5;
}
