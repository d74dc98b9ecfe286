import type * as nbformat from '@jupyterlab/nbformat';

import type { IChange } from '../activity/change';
import { ToolError } from '../core/errors';
import { didYouMean, nearest } from '../core/suggest';
import { excerpt, hashText } from '../core/text';
import type { Access } from '../guardrails/access';
import { ACCESS_KEY, accessIn, stricter } from '../guardrails/access';
import type { ICell } from './cell';
import type { CellIds } from './cellIds';

/** What a run leaves in a cell. */
export interface IExecution {
  outputs: readonly nbformat.IOutput[];
  executionCount: number | null;
  trusted: boolean;
}

export interface INotebookView {
  readonly path: string;
  readonly cells: readonly ICell[];
  readonly ids: CellIds;
  /** The blank cell that JupyterLab shows in a notebook that has none. */
  readonly placeholderId?: string;
  metadata(key: string): unknown;
}

/** A notebook's live copy: a model in this page, or the stored file. */
export interface INotebook extends INotebookView {
  apply(changes: readonly IChange[]): void;
  setExecution(index: number, execution: IExecution): void;
  setMetadata(key: string, value: unknown): void;
}

export interface IIndexedCell {
  cell: ICell;
  index: number;
}

/** The level of the notebook, or the one that holds for a cell in it. */
export function accessOf(notebook: INotebookView, cell?: ICell): Access {
  const own = accessIn(notebook.metadata(ACCESS_KEY));
  return cell ? stricter(own, accessIn(cell.metadata(ACCESS_KEY))) : own;
}

export function isRestricted(notebook: INotebookView): boolean {
  return (
    accessOf(notebook) !== 'write' ||
    notebook.cells.some(cell => accessIn(cell.metadata(ACCESS_KEY)) !== 'write')
  );
}

export function visibleCells(
  notebook: INotebookView,
  cells = notebook.cells
): IIndexedCell[] {
  return cells
    .map((cell, index) => ({ cell, index }))
    .filter(({ cell }) => accessOf(notebook, cell) !== 'none');
}

/** Stands for the ids, types and sources of all cells that an agent can see. */
export function notebookHash(notebook: INotebookView): string {
  return hashText(
    visibleCells(notebook)
      .map(({ cell }) => [cell.id, cell.type, cell.source].join('\0'))
      .join('\0')
  );
}

/** The cell that an agent's id names. A hidden cell is not found. */
export function findCell(
  notebook: INotebookView,
  cellId: string,
  cells = notebook.cells
): IIndexedCell {
  const id = notebook.ids.resolve(cellId);
  const index = cells.findIndex(cell => cell.id === id);
  if (index >= 0 && accessOf(notebook, cells[index]) !== 'none') {
    return { cell: cells[index], index };
  }
  const known = visibleCells(notebook).map(({ cell }) =>
    notebook.ids.shorten(cell.id)
  );
  throw new ToolError(
    'NOT_FOUND',
    `${notebook.path} has no cell "${excerpt(cellId, 40)}". ` +
      didYouMean(nearest(cellId, known), 'read_notebook gives the current ids.')
  );
}

/** Throws `READ_ONLY` when the owner's level forbids changing or running it. */
export function assertWritable(notebook: INotebookView, cell?: ICell): void {
  if (accessOf(notebook, cell) !== 'write') {
    const subject = cell ? nameOf(notebook, cell) : notebook.path;
    throw new ToolError(
      'READ_ONLY',
      `The owner has made ${subject} read-only for agents. Ask the user if it must change or run.`
    );
  }
}

export function nameOf(notebook: INotebookView, cell: ICell): string {
  return `cell ${notebook.ids.shorten(cell.id)}`;
}
