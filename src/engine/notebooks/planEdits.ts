import type * as nbformat from '@jupyterlab/nbformat';

import type { IChange } from '../activity/change';
import { invalid, ToolError } from '../core/errors';
import { plainLines } from '../core/lineEnds';
import { hashText } from '../core/text';
import type { ITextSubject } from '../core/textChange';
import {
  assertSeen,
  changesText,
  changeText,
  currentText,
  mapTexts
} from '../core/textChange';
import type { SeenTexts } from '../documents/seenTexts';
import type { ICell } from './cell';
import { blankCell, withMetadata } from './cell';
import { Draft } from './draft';
import type {
  Edit,
  IAddEdit,
  ICellEdit,
  IClearEdit,
  IDeleteEdit,
  IPlace
} from './edits';
import { moves } from './edits';
import type { IIndexedCell, INotebookView } from './notebook';
import {
  assertWritable,
  findCell,
  nameOf,
  notebookHash,
  visibleCells
} from './notebook';

export interface IPlanOptions {
  /** When it is current, it stands in for the hash of every cell that the agent has seen. */
  notebookHash?: string;
  /** Whether a cell is running or queued. */
  isBusy(id: string): boolean;
  seen: SeenTexts;
}

/** The changes that carry out all of `edits`. Throws if any cannot be made. */
export function planEdits(
  notebook: INotebookView,
  edits: readonly Edit[],
  options: IPlanOptions
): IChange[] {
  assertWritable(notebook);
  if (options.notebookHash && options.notebookHash !== notebookHash(notebook)) {
    throw new ToolError(
      'STALE_CELL',
      `${notebook.path} has changed since that notebookHash, so nothing was changed. Read it again, or give each cell's sourceHash.`
    );
  }
  const planner = new Planner(notebook, options);
  edits.forEach((edit, index) => {
    try {
      planner.plan(edit);
    } catch (error) {
      if (error instanceof ToolError && edits.length > 1) {
        error.message = `No edit was made. edits[${index}]: ${error.message}`;
      }
      throw error;
    }
  });
  return planner.draft.changes;
}

export function cellSubject(
  notebook: INotebookView,
  cell: ICell,
  seen: SeenTexts
): ITextSubject {
  return {
    name: nameOf(notebook, cell),
    staleCode: 'STALE_CELL',
    textField: 'source',
    readTool: 'read_cell',
    proved: text => seen.knows(cell.id, text),
    shown: text => seen.show(cell.id, text)
  };
}

class Planner {
  constructor(
    private _notebook: INotebookView,
    private _options: IPlanOptions
  ) {
    this.draft = new Draft(_notebook.cells);
    this._originals = new Map(_notebook.cells.map(cell => [cell.id, cell]));
  }

  readonly draft: Draft;

  plan(edit: Edit): void {
    switch (edit.action) {
      case 'add':
        return this._add(edit);
      case 'edit':
        return this._edit(edit);
      case 'delete':
        return this._delete(edit);
      case 'clear_outputs':
        return this._clear(edit);
    }
  }

  private _add(edit: IAddEdit): void {
    const { draft } = this;
    const replacesPlaceholder =
      this._notebook.placeholderId && !draft.changes.length && !moves(edit);
    if (replacesPlaceholder) {
      draft.remove(0);
    }
    let index = this._gapAt(edit);
    for (const { content = '', cellType = 'code' } of edit.cells ?? [edit]) {
      const id = this._notebook.ids.fresh();
      draft.insert(index++, id, blankCell(cellType, content));
    }
  }

  private _edit(edit: ICellEdit): void {
    const { cell, index } = this._writable(edit.cellId);
    const type = edit.cellType ?? cell.type;
    const gap = moves(edit) ? this._gapAt(edit) : index;
    const to = gap > index ? gap - 1 : gap;
    if (changesText(edit) || type !== cell.type || edit.tags) {
      this._assertFlag(cell, 'editable');
    }
    if (type !== cell.type || to !== index) {
      this._assertIdle(cell, 'moved or retyped');
    }
    if (type === 'code' && Object.keys(cell.attachments ?? {}).length) {
      throw invalid(
        `A code cell cannot keep the attachments of ${nameOf(this._notebook, cell)}. Add a new code cell instead.`
      );
    }
    const source = changeText(
      cell.source,
      {
        ...mapTexts(edit, plainLines),
        sourceHash:
          edit.content === undefined
            ? edit.sourceHash
            : this._hashFor(cell, edit.sourceHash)
      },
      this._subject(cell)
    );
    const rewrite = (json: nbformat.ICell): nbformat.ICell => {
      const next = { ...retyped(json, type), source } as nbformat.ICell;
      const tags = edit.tags?.length ? [...new Set(edit.tags)] : undefined;
      return edit.tags ? withMetadata(next, 'tags', tags) : next;
    };
    this.draft.replace(index, rewrite, to);
  }

  private _delete(edit: IDeleteEdit): void {
    const { cell, index } = this._writable(edit.cellId);
    this._assertFlag(cell, 'deletable');
    this._assertIdle(cell, 'deleted');
    assertSeen(
      cell.source,
      this._hashFor(cell, edit.sourceHash),
      this._subject(cell)
    );
    this.draft.remove(index);
  }

  private _clear({ cellId }: IClearEdit): void {
    const targets =
      cellId === undefined
        ? visibleCells(this._notebook, this.draft.cells)
        : [this._writable(cellId)];
    for (const { cell, index } of targets) {
      if (cell.executionCount !== null || cell.outputs.length) {
        assertWritable(this._notebook, cell);
        this._assertIdle(cell, 'cleared');
        this.draft.replace(index, json => ({
          ...json,
          outputs: [],
          execution_count: null
        }));
      }
    }
  }

  /** The index at which an insertion lands. */
  private _gapAt({ referenceCellId, position }: IPlace): number {
    const { cells } = this.draft;
    if (referenceCellId === undefined) {
      return position === 'start' ? 0 : cells.length;
    }
    const { index } = findCell(this._notebook, referenceCellId, cells);
    return position === 'above' ? index : index + 1;
  }

  private _writable(cellId: string): IIndexedCell {
    const found = findCell(this._notebook, cellId, this.draft.cells);
    assertWritable(this._notebook, found.cell);
    return found;
  }

  /** Every read gives the notebook's hash, also one that did not show this cell. */
  private _hashFor(cell: ICell, given?: string): string | undefined {
    const { notebookHash, seen } = this._options;
    if (given !== undefined || !notebookHash) {
      return given;
    }
    // An earlier edit of this list may have changed a part of it.
    const original = this._originals.get(cell.id) ?? cell;
    if (!seen.has(cell.id, original.source)) {
      const subject = this._subject(original);
      throw new ToolError(
        'STALE_CELL',
        `You have not been shown the current text of ${subject.name}, so notebookHash does not stand in for it, and nothing was changed.`,
        currentText(original.source, subject)
      );
    }
    return hashText(cell.source);
  }

  private _subject(cell: ICell): ITextSubject {
    const subject = cellSubject(this._notebook, cell, this._options.seen);
    // A text that an earlier edit of this list made is not in the notebook yet.
    return this._originals.get(cell.id) !== cell
      ? { ...subject, proved: () => undefined }
      : subject;
  }

  private _assertFlag(cell: ICell, flag: 'editable' | 'deletable'): void {
    if (cell.metadata(flag) === false) {
      throw new ToolError(
        'READ_ONLY',
        `The metadata of ${nameOf(this._notebook, cell)} says that it is not ${flag}. Ask the user if it must change.`
      );
    }
  }

  private _assertIdle(cell: ICell, verb: string): void {
    if (this._options.isBusy(cell.id)) {
      throw new ToolError(
        'CONFLICT',
        `While ${nameOf(this._notebook, cell)} is running or queued it cannot be ${verb}. Wait for it, or call interrupt_kernel.`
      );
    }
  }

  private _originals: ReadonlyMap<string, ICell>;
}

function retyped(cell: nbformat.ICell, type: string): nbformat.ICell {
  if (cell.cell_type === type) {
    return cell;
  }
  const next = { ...cell };
  delete next.outputs;
  delete next.execution_count;
  if (type === 'code') {
    delete next.attachments;
  }
  const { metadata } = withMetadata(cell, 'trusted', undefined);
  return { ...next, ...blankCell(type, ''), metadata };
}
