/** Whether a line of code, trimmed, is in a cell that the agent may read. */
export type VisibleCode = (line: string) => boolean;

export const HIDDEN = '[hidden cell]';

/** The names that Python kernels give to a cell's code in place of a file's. */
const CELL_FILE =
  /\b(?:Cell|Input) In ?\[|<(?:i?python-input|exec>|stdin>|string>|unknown>|tokenize>|timed |magic-|cell|console>)|\b(?:ipykernel|xpython)_\d+[\\/]|\bipython-input-\d|\bipykernel_launcher\.py:|<command-\d/;
const PYTHON_FRAME = /^\s*File "[^"]*", line \d+/;
const WARNING = /^\S.{0,500}?:\d+: \w+: /;
/** Libraries such as Rich draw their own tracebacks, with no file names for cells. */
const DRAWN_TRACEBACK = /[─━╭│].{0,200}Traceback/;
const ONLY_MARKS = /^[\s~^]*$/;

export function namesCell(text: string): boolean {
  return CELL_FILE.test(text);
}

export function isShown(code: string, visible: VisibleCode): boolean {
  return ONLY_MARKS.test(code) || visible(code.trim());
}

/** A hidden function can share a line with a visible one, so its name needs its `def`. */
export function guardedHeader(header: string, code: string[]): string {
  return header.replace(/,? in ([^\s(]+).*/, (named, name: string) =>
    code.some(line => line.includes(`def ${name}(`)) ? named : ''
  );
}

/**
 * Takes hidden code out of the warnings and tracebacks printed in `text`.
 * After a mention of a cell in any other form, nothing more is given.
 */
export function withoutHiddenCode(
  text: string,
  visible: VisibleCode,
  mark = HIDDEN
): string {
  const lines = text.split('\n');
  const kept: string[] = [];
  // A warning's message can run over many lines before its quote.
  let inCellWarning = false;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    if (PYTHON_FRAME.test(line) && namesCell(line)) {
      const start = index;
      while (isQuote(lines[index + 1] ?? '')) {
        index++;
      }
      const code = lines.slice(start + 1, index + 1);
      const shown = code.length && code.every(each => isShown(each, visible));
      kept.push(
        shown ? [guardedHeader(line, code), ...code].join('\n') : `  ${mark}`
      );
    } else if (WARNING.test(line)) {
      inCellWarning = namesCell(line);
      kept.push(line);
    } else if (namesCell(line) || DRAWN_TRACEBACK.test(line)) {
      kept.push(mark);
      break;
    } else {
      const hide = inCellWarning && isQuote(line) && !isShown(line, visible);
      kept.push(hide ? `  ${mark}` : line);
    }
  }
  return kept.join('\n');
}

function isQuote(line: string): boolean {
  return line.startsWith('  ') && !PYTHON_FRAME.test(line);
}
