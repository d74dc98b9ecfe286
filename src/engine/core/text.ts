import CRC32 from 'crc-32';

/** Nine digits of a checksum: three tokens, where hex would take five. */
export function digest(text: string): string {
  return String((CRC32.str(text) >>> 0) % 1e9).padStart(9, '0');
}

/** The letter keeps agents from sending the hash back as a number. */
export function hashText(text: string): string {
  return `h${digest(text)}`;
}

export function jsonBytes(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/** `index`, or the one before it when it falls inside a surrogate pair. */
export function characterStart(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

/** The largest `n` in `0..most` that passes, given that smaller ones do. */
export function largestFitting(
  most: number,
  fits: (n: number) => boolean
): number {
  if (fits(most)) {
    return most;
  }
  let low = 0;
  let high = most - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

/** Where a page from `start` ends, at a line end if one is near. */
export function pageEnd(text: string, start: number, maxBytes: number): number {
  const length = largestFitting(
    Math.max(0, Math.min(text.length - start, maxBytes)),
    n => jsonBytes(text.slice(start, start + n)) <= maxBytes
  );
  const end = start + length;
  if (end >= text.length) {
    return text.length;
  }
  const lineLength = text.slice(start, end).lastIndexOf('\n') + 1;
  return lineLength > length * 0.8
    ? start + lineLength
    : characterStart(text, end);
}

/** `text` on one line, shortened for quoting in a message. */
export function excerpt(text: string, maxLength = 60): string {
  const head = text.slice(0, characterStart(text, maxLength));
  return head.replace(/\s+/g, ' ') + (head.length < text.length ? '…' : '');
}

/**
 * The start and end of a long text, around a mark that says what is missing.
 * `rest` names the call that reads on from an offset in the text.
 */
export function headAndTail(
  text: string,
  maxLength: number,
  rest: (offset: number) => string
): string {
  if (text.length <= maxLength) {
    return text;
  }
  const half = Math.floor(maxLength / 2);
  const headLines = text.slice(0, half).lastIndexOf('\n') + 1;
  const headEnd = headLines > half / 2 ? headLines : characterStart(text, half);
  const from = text.length - half;
  const tailSkip = text.slice(from).indexOf('\n') + 1;
  const tailStart =
    tailSkip > 0 && tailSkip < half / 2
      ? from + tailSkip
      : characterStart(text, from);
  const mark = `[… ${tailStart - headEnd} characters cut: ${rest(headEnd)}]\n`;
  return text.slice(0, headEnd) + mark + text.slice(tailStart);
}

/** The line of `offset`, counted from 1. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  let index = text.indexOf('\n');
  while (index >= 0 && index < offset) {
    line++;
    index = text.indexOf('\n', index + 1);
  }
  return line;
}

export function commonPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) {
    length++;
  }
  return length;
}

/** The one replacement that turns `from` into `to`; it leaves cursors alone. */
export function smallestSplice(
  from: string,
  to: string
): [start: number, end: number, text: string] {
  const start = characterStart(from, commonPrefixLength(from, to));
  const most = Math.min(from.length, to.length) - start;
  let kept = 0;
  while (kept < most && from.at(-1 - kept) === to.at(-1 - kept)) {
    kept++;
  }
  if (characterStart(from, from.length - kept) !== from.length - kept) {
    kept--;
  }
  return [start, from.length - kept, to.slice(start, to.length - kept)];
}
