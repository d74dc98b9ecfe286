import type { Fields } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import { mask } from '../core/secrets';
import type { Documents } from '../documents/document';
import type { TextFiles } from '../documents/textFiles';
import type { ICell } from '../notebooks/cell';
import type { INotebook } from '../notebooks/notebook';
import {
  assertNoConflict,
  findCell,
  visibleCells
} from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { ICall } from '../ports/call';
import type { IListedEntry } from '../ports/storage';
import { cellPage } from './cellPages';
import type { CellPresenter } from './cellPresenter';
import type { IFileRange } from './filePages';
import { filePage } from './filePages';
import { searchFolder } from './folderSearch';
import { matchingLines, textMatcher } from './matching';
import type { IReadRequest } from './notebookPages';
import { readCells } from './notebookPages';
import type { Presenters } from './presenters';

const LISTED_PLACES = 20;

export interface IReaderParts {
  documents: Documents;
  notebooks: Notebooks;
  presenters: Presenters;
  textFiles: TextFiles;
}

/** Makes the results of the tools that read and search. */
export class Reader {
  constructor(private _parts: IReaderParts) {}

  async notebook(
    path: string,
    request: Omit<IReadRequest, 'budget' | 'seen'>,
    call: ICall
  ): Promise<Fields> {
    const outputsOf = ({ cells }: INotebook): readonly ICell[] =>
      cells.slice(request.start, request.end);
    const notebook = await this._parts.notebooks.read(path, { outputsOf });
    assertNoConflict(notebook);
    const presenter = await this._presenter(
      call,
      notebook,
      outputsOf(notebook)
    );
    const seen = notebook.document.seenBy(call);
    return readCells(notebook, presenter, {
      ...request,
      budget: call.budget,
      seen
    });
  }

  async cell(
    path: string,
    cellId: string,
    offset: number | undefined,
    call: ICall
  ): Promise<Fields> {
    const { notebooks, presenters } = this._parts;
    const notebook = await notebooks.read(path, {
      outputsOf: ({ cells, ids }) => {
        const id = ids.resolve(cellId);
        return cells.filter(cell => cell.id === id);
      }
    });
    const found = findCell(assertNoConflict(notebook), cellId);
    const { id, outputs } = found.cell;
    const presenter = await this._presenter(call, notebook, [found.cell]);
    if (!offset) {
      call.images = () =>
        presenters.draw(call, notebook, presenter.figures(outputs, id));
    }
    const seen = notebook.document.seenBy(call);
    return cellPage(found, presenter, seen, offset, call.budget);
  }

  async file(path: string, range: IFileRange, call: ICall): Promise<Fields> {
    const { documents, textFiles } = this._parts;
    const seen = documents.at(path).seenBy(call);
    const text = await textFiles.read(path, { refusesConflict: true });
    return filePage(path, text, range, seen, call.budget);
  }

  search(
    entries: IListedEntry[],
    offset: number,
    search: string,
    call: ICall
  ): Promise<Fields> {
    const matcher = textMatcher(search);
    const searchOne = (path: string): Promise<Fields | undefined> =>
      isNotebookPath(path)
        ? this._searchNotebook(path, matcher, call)
        : this._searchFile(path, matcher);
    return searchFolder(entries, offset, searchOne, call.budget);
  }

  private async _searchFile(
    path: string,
    matcher: RegExp
  ): Promise<Fields | undefined> {
    const text = mask(
      await this._parts.textFiles.read(path, { skipsRoom: true })
    );
    return listed(
      'lines',
      matchingLines(text, matcher).map(({ line }) => line)
    );
  }

  private async _searchNotebook(
    path: string,
    matcher: RegExp,
    call: ICall
  ): Promise<Fields | undefined> {
    // Joining a collaboration room for each file of a folder would take minutes.
    const notebook = await this._parts.notebooks.read(path, {
      outputsOf: ({ cells }) => cells,
      skipsRoom: true
    });
    const presenter = await this._presenter(call, notebook, notebook.cells);
    const cellIds = visibleCells(notebook)
      .filter(
        ({ cell }) =>
          matcher.test(mask(cell.source)) ||
          matcher.test(presenter.output(cell.outputs))
      )
      .map(({ cell }) => notebook.ids.shorten(cell.id));
    return listed('cellIds', cellIds);
  }

  private _presenter(
    call: ICall,
    notebook: INotebook,
    cells: readonly ICell[]
  ): Promise<CellPresenter> {
    const outputs = cells.flatMap(cell => cell.outputs);
    return this._parts.presenters.of(call, notebook, outputs);
  }
}

function listed(field: string, places: unknown[]): Fields | undefined {
  const more = places.length - LISTED_PLACES;
  return places.length
    ? {
        [field]: places.slice(0, LISTED_PLACES),
        more: more > 0 ? more : undefined
      }
    : undefined;
}
