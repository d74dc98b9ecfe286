import type { Fields } from '../core/errors';
import { invalid } from '../core/errors';
import { mask } from '../core/secrets';
import { headAndTail, jsonBytes, pageEnd } from '../core/text';
import type { ICell } from '../notebooks/cell';
import type { IIndexedCell, INotebook } from '../notebooks/notebook';
import { notebookHash, visibleCells } from '../notebooks/notebook';
import type { SeenTexts } from '../documents/seenTexts';
import { renderError } from '../render/outputs';
import { cellText } from '../render/notebookText';
import { outline } from '../render/outline';
import type { CellPresenter } from './cellPresenter';
import type { ILineMatch } from './matching';
import { matchingLines, textMatcher } from './matching';
import { pageOf, shortenOutput, takeFitting } from './paging';

const PREVIEW_LENGTH = 300;
const FULL_OUTPUT_LENGTH = 8000;
const OUTLINE_BYTES = 6000;
/** A first read above this is an outline. The estimate errs on the high side. */
const FIRST_READ_TOKENS = 3800;
const LISTED_FAILURES = 20;
const SEARCH_BYTES = 12_000;
/** A longer source is given in a search as its matching lines. */
const SEARCH_SOURCE_LENGTH = 600;
const LINES_PER_MATCH = 5;
const EXECUTION_LABEL = /^(?:In|Out)? ?\[(\d+)\]:?$/;

export interface IReadRequest {
  start?: number;
  end?: number;
  search?: string;
  asText?: boolean;
  detail: 'none' | 'preview' | 'full';
  budget: number;
  seen: SeenTexts;
}

/** The result of `read_notebook`: a range of cells, a search, or an outline. */
export function readCells(
  notebook: INotebook,
  presenter: CellPresenter,
  request: IReadRequest
): Fields {
  const cellCount = notebook.cells.length;
  const { start = 0, end = cellCount, search, asText, budget } = request;
  if (start > cellCount) {
    throw invalid(
      `start is past the end: the notebook has ${cellCount} cells.`
    );
  }
  const range = visibleCells(notebook).filter(
    ({ index }) => index >= start && index < end
  );
  const summary = {
    cellCount,
    notebookHash: notebookHash(notebook),
    hiddenCellCount:
      Math.min(end, cellCount) - start - range.length || undefined
  };
  const page = pageOf(
    presented(range, presenterOf(request, range, presenter)),
    search === undefined ? budget : Math.min(budget, SEARCH_BYTES),
    // The quotes around a cell's text stand for the line end after it.
    asText ? fields => jsonBytes(cellText(fields)) : undefined
  );
  const cells = page.taken;
  const next = page.next?.index;
  const isFirstRead =
    !asText && (request.start ?? request.end ?? search) === undefined;
  if (isFirstRead && (page.next || isTooWordy(cells, request))) {
    return { ...summary, ...presentOutline(range, presenter, budget) };
  }
  for (const { index, sourceHash } of asText ? cells : []) {
    const { id, source } = notebook.cells[index as number];
    if (sourceHash) {
      request.seen.showPlain(id, source);
    }
  }
  return asText
    ? { ...summary, text: cells.map(cellText).join('\n'), next }
    : { ...summary, cells, next };
}

/** Lazily, so that a page costs no more in a long notebook. */
function* presented(
  range: IIndexedCell[],
  present: (found: IIndexedCell) => Fields | undefined
): Iterable<Fields> {
  for (const found of range) {
    const fields = present(found);
    if (fields) {
      yield fields;
    }
  }
}

function isTooWordy(cells: Fields[], { detail }: IReadRequest): boolean {
  const text = cells.map(fields => JSON.stringify(fields)).join('');
  return detail !== 'full' && estimateTokens(text) > FIRST_READ_TOKENS;
}

/** Gives a cell's fields, or nothing if the search leaves the cell out. */
function presenterOf(
  request: IReadRequest,
  range: IIndexedCell[],
  presenter: CellPresenter
): (found: IIndexedCell) => Fields | undefined {
  const { search } = request;
  if (search === undefined) {
    return found => presentCell(found, presenter, request);
  }
  const label = Number(EXECUTION_LABEL.exec(search.trim())?.[1]);
  const isLabelled = ({ cell }: IIndexedCell): boolean =>
    cell.executionCount === label;
  // With no cell of that label, `[0]` is more likely an index in the code.
  return range.some(isLabelled)
    ? found =>
        isLabelled(found) ? presentCell(found, presenter, request) : undefined
    : found => presentMatch(found, presenter, search, request);
}

function presentCell(
  found: IIndexedCell,
  presenter: CellPresenter,
  { detail, budget, seen }: IReadRequest
): Fields {
  const { cell } = found;
  const source = mask(cell.source);
  const output =
    detail === 'full'
      ? shortenOutput(
          presenter.output(cell.outputs),
          FULL_OUTPUT_LENGTH,
          budget / 2,
          source.length
        ).text
      : detail === 'preview'
        ? headAndTail(
            presenter.output(cell.outputs),
            PREVIEW_LENGTH,
            () => 'read_cell'
          )
        : '';
  const fields = {
    sourceHash: seen.show(cell.id, cell.source),
    source,
    output: output || undefined
  };
  const whole = presenter.cell(found, fields);
  if (jsonBytes(whole) <= budget) {
    return whole;
  }
  const nextOffset = pageEnd(source, 0, budget / 2);
  return presenter.cell(found, {
    sourceHash: seen.showPart(
      cell.id,
      cell.source,
      [0, nextOffset],
      source.length
    ),
    source: source.slice(0, nextOffset),
    nextOffset,
    note: 'Cut here; read_cell with this offset gives the rest.'
  });
}

function presentMatch(
  found: IIndexedCell,
  presenter: CellPresenter,
  search: string,
  request: IReadRequest
): Fields | undefined {
  const { cell } = found;
  const matcher = textMatcher(search);
  const source = mask(cell.source);
  const inSource = matchingLines(source, matcher);
  const inOutput =
    request.detail === 'none'
      ? []
      : matchingLines(presenter.output(cell.outputs), matcher);
  if (!inSource.length && !inOutput.length) {
    return undefined;
  }
  const text =
    source.length <= SEARCH_SOURCE_LENGTH
      ? { sourceHash: request.seen.show(cell.id, cell.source), source }
      : { sourceMatches: numbered(inSource) };
  return presenter.cell(found, { ...text, outputMatches: numbered(inOutput) });
}

function numbered(matches: ILineMatch[]): string | undefined {
  const lines = matches
    .slice(0, LINES_PER_MATCH)
    .map(({ line, text }) => `${line}: ${text}`);
  const more = matches.length - lines.length;
  return (
    [...lines, ...(more ? [`[… ${more} more: read_cell]`] : [])].join('\n') ||
    undefined
  );
}

function presentOutline(
  cells: IIndexedCell[],
  presenter: CellPresenter,
  budget: number
): Fields {
  const rows = cells.map(({ cell, index }) => ({
    index,
    id: presenter.id(cell.id),
    type: cell.type,
    source: mask(cell.source),
    errorName: errorNameOf(cell)
  }));
  const failed = rows.filter(row => row.errorName !== undefined);
  const listed = takeFitting(
    failed
      .slice(0, LISTED_FAILURES)
      .map(({ index, id, errorName }) => ({ index, id, errorName })),
    budget / 4
  );
  return {
    outline: outline(rows, Math.min(OUTLINE_BYTES, budget / 2)),
    failedCells: listed.length ? listed : undefined,
    failedCellCount: failed.length > listed.length ? failed.length : undefined,
    note: 'Too large to give whole. Pass start and end, or search; asText or start=0 pages through it all.'
  };
}

function errorNameOf(cell: ICell): string | undefined {
  const error = cell.outputs.find(output => output?.output_type === 'error');
  return error && renderError(error.ename as string, '').errorName;
}

function estimateTokens(text: string): number {
  return (
    text.match(/ ?[A-Za-z][a-z]{0,7}|\d{1,3}|[ -/:-@[-`{-~]{1,3}|[^]/g)
      ?.length ?? 0
  );
}
