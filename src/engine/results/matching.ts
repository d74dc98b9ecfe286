import { characterStart } from '../core/text';

const CONTEXT_LENGTH = 100;

export interface ILineMatch {
  /** From 1. */
  line: number;
  /** The line, or the part of a long one around the match. */
  text: string;
}

/** Matches `search` as plain text, in any letter case. */
export function textMatcher(search: string): RegExp {
  return new RegExp(search.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'i');
}

/** The lines of `text` on which a match begins. */
export function matchingLines(text: string, matcher: RegExp): ILineMatch[] {
  const pattern = new RegExp(matcher, 'gi');
  const matches: ILineMatch[] = [];
  let line = 1;
  let start = 0;
  for (let match; (match = pattern.exec(text));) {
    let end = text.indexOf('\n', start);
    for (; end >= 0 && end < match.index; end = text.indexOf('\n', start)) {
      line++;
      start = end + 1;
    }
    end = end < 0 ? text.length : end;
    const from = characterStart(
      text,
      Math.max(start, match.index - CONTEXT_LENGTH)
    );
    const to = characterStart(
      text,
      Math.min(end, pattern.lastIndex + CONTEXT_LENGTH)
    );
    const shown = `${from > start ? '…' : ''}${text.slice(from, to)}${to < end ? '…' : ''}`;
    matches.push({ line, text: shown });
    pattern.lastIndex = end + 1;
  }
  return matches;
}
