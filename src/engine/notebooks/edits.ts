import { invalid } from '../core/errors';
import type { ITextChange } from '../core/textChange';
import { changesText } from '../core/textChange';

export const CELL_TYPES = ['code', 'markdown', 'raw'] as const;
export const POSITIONS = ['above', 'below', 'start', 'end'] as const;

export type CellType = (typeof CELL_TYPES)[number];

export interface IPlace {
  referenceCellId?: string;
  position?: (typeof POSITIONS)[number];
}

export interface INewCell {
  content?: string;
  cellType?: CellType;
}

export interface IAddEdit extends IPlace, INewCell {
  action: 'add';
  cells?: INewCell[];
}

export interface ICellEdit extends IPlace, ITextChange {
  action: 'edit';
  cellId: string;
  cellType?: CellType;
  tags?: string[];
}

export interface IDeleteEdit {
  action: 'delete';
  cellId: string;
  sourceHash?: string;
}

export interface IClearEdit {
  action: 'clear_outputs';
  cellId?: string;
}

/** What an agent asks of a notebook. Every editing tool builds a list of these. */
export type Edit = IAddEdit | ICellEdit | IDeleteEdit | IClearEdit;

/** Throws if an edit has no meaning, or two, in any notebook. */
export function assertWellFormed(edit: Edit): void {
  if (edit.action === 'add') {
    if (edit.cells && (edit.content ?? edit.cellType) !== undefined) {
      throw invalid('Give either cells, or content with cellType, not both.');
    }
    assertPlace(edit);
  } else if (edit.action === 'edit') {
    assertPlace(edit);
    if (!changesText(edit) && !edit.cellType && !edit.tags && !moves(edit)) {
      throw invalid(
        'Nothing to change. Give content, find with replace, cellType, tags or position.'
      );
    }
    if (edit.tags?.some(tag => tag === '' || tag.includes(','))) {
      throw invalid('A tag cannot be empty or hold a comma.');
    }
  }
}

export function moves(place: IPlace): boolean {
  return (place.position ?? place.referenceCellId) !== undefined;
}

function assertPlace({ position, referenceCellId }: IPlace): void {
  const relative = position === 'above' || position === 'below';
  if (relative && referenceCellId === undefined) {
    throw invalid(`position "${position}" needs a referenceCellId.`);
  }
  if (position && !relative && referenceCellId !== undefined) {
    throw invalid(`position "${position}" takes no referenceCellId.`);
  }
}
