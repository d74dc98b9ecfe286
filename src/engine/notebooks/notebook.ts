import type { IChange } from '../activity/change';
import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { didYouMean, nearest } from '../core/suggest';
import { excerpt, hashText } from '../core/text';
import type { CellIds } from '../documents/cellIds';
import type { Document } from '../documents/document';
import { conflictError } from '../documents/follower';
import type { Access } from '../guardrails/access';
import { ACCESS_KEY, accessIn, stricter } from '../guardrails/access';
import type { IExecution, RunState } from '../ports/documents';
import type { ICell } from './cell';
import type { IOtherLevels } from './levels';

export interface INotebookView {
  readonly path: string;
  readonly cells: readonly ICell[];
  readonly ids: CellIds;
  /** The blank cell that JupyterLab shows in a notebook that has none. */
  readonly placeholderId?: string;
  readonly otherLevels?: IOtherLevels;
  metadata(key: string): unknown;
}

/** A notebook as its holder had it at one moment. It never changes. */
export interface INotebook extends INotebookView {
  readonly document: Document;
  /** All of this is known to be in storage. */
  readonly isSaved: boolean;
  /** The open document that it was read from. */
  readonly heldBy?: string;
  /** The cell that the user is typing in. */
  readonly typingIn?: string;
  readonly userRuns?: Record<string, RunState>;
  /** Cells that the file has changed too, about which the user is being asked. */
  readonly conflictIds?: readonly string[];
}

/** Picks the cells whose outputs are wanted, by their ids, sources and metadata. */
export type OutputsOf = (notebook: INotebook) => readonly ICell[];

/** What to do to a notebook in one step. */
export interface INotebookPlan {
  changes?: readonly IChange[];
  executions?: { id: string; index: number; execution: IExecution }[];
  /** Keys to set. */
  metadata?: Fields;
}

export interface IIndexedCell {
  cell: ICell;
  index: number;
}

/** The level of the notebook, or the one that holds for a cell in it. */
export function accessOf(notebook: INotebookView, cell?: ICell): Access {
  const { otherLevels } = notebook;
  const own = stricter(
    accessIn(notebook.metadata(ACCESS_KEY)),
    otherLevels?.notebook ?? 'write'
  );
  return cell ? stricter(own, ownAccessOf(notebook, cell)) : own;
}

function ownAccessOf({ otherLevels }: INotebookView, cell: ICell): Access {
  return stricter(
    accessIn(cell.metadata(ACCESS_KEY)),
    otherLevels?.cells.get(cell.id) ?? 'write'
  );
}

export function isRestricted(notebook: INotebookView): boolean {
  return (
    accessOf(notebook) !== 'write' ||
    // A cell that this copy lacks may be restricted in the file.
    !!notebook.otherLevels?.anyCell ||
    notebook.cells.some(cell => ownAccessOf(notebook, cell) !== 'write')
  );
}

export function assertVisible<T extends INotebookView>(notebook: T): T {
  if (accessOf(notebook) === 'none') {
    throw new ToolError(
      'NOT_FOUND',
      `No notebook "${notebook.path}" is available. list_directory shows others.`
    );
  }
  return notebook;
}

/** Until the user has chosen, neither version is the notebook. */
export function assertNoConflict<T extends INotebook>(notebook: T): T {
  const { conflictIds = [] } = notebook;
  if (conflictIds.length) {
    const named = visibleCells(notebook)
      .filter(({ cell }) => conflictIds.includes(cell.id))
      .slice(0, 5)
      .map(({ cell }) => nameOf(notebook, cell));
    const where = named.length ? ` of ${named.join(', ')}` : '';
    throw conflictError(notebook.path, where);
  }
  return notebook;
}

/** Whether a cell is running or queued, for an agent or for the user. */
export function runStateOf(
  { document, userRuns = {} }: INotebook,
  cellId: string
): RunState | undefined {
  const states = [...(document.queued.get(cellId) ?? [])].map(c => c.state);
  if (Object.hasOwn(userRuns, cellId)) {
    states.push(userRuns[cellId]);
  }
  return states.includes('running') ? 'running' : states.at(0);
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
