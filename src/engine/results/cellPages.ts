import type { Fields } from '../core/errors';
import { invalid } from '../core/errors';
import { mask } from '../core/secrets';
import { characterStart, jsonBytes, pageEnd } from '../core/text';
import type { SeenTexts } from '../documents/seenTexts';
import type { IIndexedCell } from '../notebooks/notebook';
import type { CellPresenter } from './cellPresenter';
import { shortenOutput, UNSEEN_PART } from './paging';

const DEFAULT_OUTPUT_LENGTH = 8000;
const SMALLEST_PAGE = 200;

/**
 * One page of a cell. Offsets run through its source and on through its output.
 * With no offset, a long output is given as its start and its end.
 */
export function cellPage(
  found: IIndexedCell,
  presenter: CellPresenter,
  seen: SeenTexts,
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
    const { id, source: text } = found.cell;
    fields.sourceHash = seen.showPart(id, text, [start, end], source.length);
    fields.note =
      end >= source.length && !fields.sourceHash ? UNSEEN_PART : undefined;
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
