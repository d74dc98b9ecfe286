import type { Fields } from '../core/errors';
import { invalid } from '../core/errors';
import { mask } from '../core/secrets';
import { characterStart, hashText, jsonBytes, pageEnd } from '../core/text';
import type { IIndexedCell } from '../notebooks/notebook';
import type { CellPresenter } from './cellPresenter';
import { shortenOutput } from './paging';

const DEFAULT_OUTPUT_LENGTH = 8000;
const SMALLEST_PAGE = 200;

/**
 * One page of a cell. Offsets run through its source and on through its output.
 * With no offset, a long output is given as its start and its end.
 */
export function cellPage(
  found: IIndexedCell,
  presenter: CellPresenter,
  offset: number | undefined,
  budget: number
): { cell: Fields; nextOffset?: number } {
  const source = mask(found.cell.source);
  const output = presenter.output(found.cell.outputs);
  const whole = source + output;
  const start = characterStart(whole, offset ?? 0);
  if (start > whole.length) {
    throw invalid(`The cell ends at offset ${whole.length}.`);
  }
  const room = Math.max(
    SMALLEST_PAGE,
    budget - jsonBytes(presenter.cell(found, {}))
  );
  const end = pageEnd(whole, start, room);
  const fields: Fields = {};
  if (start < source.length || start === 0) {
    fields.sourceHash =
      end >= source.length ? hashText(found.cell.source) : undefined;
    fields.source = source.slice(start, end);
  }
  let nextOffset = end < whole.length ? end : undefined;
  const outputRoom = room - jsonBytes(source);
  if (offset === undefined && outputRoom >= SMALLEST_PAGE) {
    const short = shortenOutput(
      output,
      DEFAULT_OUTPUT_LENGTH,
      outputRoom,
      source.length
    );
    fields.output = short.text || undefined;
    nextOffset = short.nextOffset;
  } else if (end > source.length) {
    fields.output = whole.slice(Math.max(start, source.length), end);
  }
  return { cell: presenter.cell(found, fields), nextOffset };
}
