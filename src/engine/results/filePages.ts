import type { Fields } from '../core/errors';
import { invalid } from '../core/errors';
import { mask } from '../core/secrets';
import { characterStart, lineAt, pageEnd } from '../core/text';
import type { SeenTexts } from '../documents/seenTexts';
import { WHOLE_FILE } from '../documents/seenTexts';
import { UNSEEN_PART } from './paging';

export interface IFileRange {
  startLine?: number;
  endLine?: number;
  offset?: number;
}

/** One page of a text file. */
export function filePage(
  path: string,
  source: string,
  { startLine, endLine, offset }: IFileRange,
  seen: SeenTexts,
  budget: number
): Fields {
  const shown = mask(source);
  const start = characterStart(
    shown,
    offset ?? lineStart(shown, startLine ?? 1)
  );
  if (start > shown.length) {
    throw invalid(
      `"${path}" ends before that, at line ${lineCount(shown)} and offset ${shown.length}.`
    );
  }
  const stop = endLine
    ? Math.min(lineStart(shown, endLine + 1), shown.length)
    : shown.length;
  const end = pageEnd(shown.slice(0, stop), start, budget);
  const whole = start === 0 && end === shown.length;
  const sourceHash = seen.showPart(
    WHOLE_FILE,
    source,
    [start, end],
    shown.length
  );
  return {
    content: shown.slice(start, end),
    sourceHash,
    startLine: start > 0 ? lineAt(shown, start) : undefined,
    lineCount: whole ? undefined : lineCount(shown),
    nextOffset: end < stop ? end : undefined,
    note: end === shown.length && !sourceHash ? UNSEEN_PART : undefined
  };
}

/** The offset of a line counted from 1; past the end if there is none. */
function lineStart(content: string, line: number): number {
  let offset = 0;
  for (let current = 1; current < line && offset <= content.length; current++) {
    offset = content.indexOf('\n', offset) + 1 || content.length + 1;
  }
  return offset;
}

function lineCount(content: string): number {
  return lineAt(content, content.length - 1);
}
