import type * as nbformat from '@jupyterlab/nbformat';

import { sourceOf } from '../activity/change';
import type { CellIds } from '../documents/cellIds';
import type { Document } from '../documents/document';
import type { IExecution } from '../ports/documents';
import type { ICell } from './cell';
import { JsonCell, withMetadata } from './cell';
import { withChanges } from './draft';
import type { INotebook, INotebookPlan } from './notebook';

/**
 * A notebook that is open nowhere, as the JSON of its file.
 *
 * A model would rewrite what it does not know; this keeps every key.
 */
export class StoredNotebook implements INotebook {
  static load(
    document: Document,
    json: nbformat.INotebookContent,
    version: string
  ): StoredNotebook {
    const adopted = document.ids.adopt(
      json.cells.map(cell => ({
        nativeId: cell.id as string | undefined,
        source: sourceOf(cell)
      })),
      version,
      storesIds(json.nbformat_minor)
    );
    return new StoredNotebook(
      document,
      { ...json, cells: [] },
      json.cells.map((cell, i) => new JsonCell(adopted[i], cell)),
      json.cells.some(cell => 'id' in cell)
    );
  }

  private constructor(
    readonly document: Document,
    private _frame: nbformat.INotebookContent,
    readonly cells: readonly ICell[],
    private _hadIds: boolean
  ) {}

  readonly isSaved = true;

  get path(): string {
    return this.document.path;
  }

  get ids(): CellIds {
    return this.document.ids;
  }

  metadata(key: string): unknown {
    return this._frame.metadata?.[key];
  }

  /** A new notebook, so that a failed save leaves this one as the file is. */
  with({
    changes = [],
    executions = [],
    metadata
  }: INotebookPlan): StoredNotebook {
    const cells = withChanges(this.cells, changes);
    for (const { index, execution } of executions) {
      cells[index] = executed(cells[index], execution);
    }
    const frame = metadata
      ? { ...this._frame, metadata: { ...this._frame.metadata, ...metadata } }
      : this._frame;
    return new StoredNotebook(
      this.document,
      frame as nbformat.INotebookContent,
      cells,
      this._hadIds
    );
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

function executed(cell: ICell, execution: IExecution): ICell {
  // The times in `execution` are those of an earlier run.
  const untimed = withMetadata(cell.toJSON(), 'execution', undefined);
  return new JsonCell(cell.id, {
    ...withMetadata(untimed, 'trusted', execution.trusted),
    outputs: [...execution.outputs],
    execution_count: execution.executionCount
  });
}
