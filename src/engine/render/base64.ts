import { formatBytes } from './values';

/** The start of a data: URI, or of a run that may be bare base64. */
const START =
  /data:([\w.+-]{1,40}\/[\w.+-]{1,80})?(?:;[\w-]{1,40}=[\w.-]{1,80}){0,3};base64,|(?<![A-Za-z\d+/])(?=[A-Za-z\d+/]{60})/g;
const LINE = /[A-Za-z\d+/]*={0,2}/y;
/** A line break, or one that a repr or JSON has escaped. */
const BREAK = /\r?\n|(?:\\r)?\\n/y;
const SHORTEST_WRAPPED_LINE = 60;

/** Shorter runs are keys, hashes and ids, which an agent may need. */
const SHORTEST_BARE_RUN = 1000;
const FILE_SIGNATURE = /^(?:iVBORw0KGgo|\/9j\/|R0lGOD|JVBER|UklGR|UEsDB)/;

export function decodedSize(base64: string): number {
  let others = 0;
  for (const [run] of base64.matchAll(/[\s=]+/g)) {
    others += run.length;
  }
  return Math.floor(((base64.length - others) * 3) / 4);
}

/** `text` with its base64 payloads replaced by their type and size. */
export function withoutBase64(text: string): string {
  let result = '';
  let copied = 0;
  START.lastIndex = 0;
  for (let match; (match = START.exec(text));) {
    const [prefix, type] = match;
    const end = payloadEnd(text, START.lastIndex);
    const payload = text.slice(START.lastIndex, end);
    if (prefix ? payload : looksEncoded(payload)) {
      const size = formatBytes(decodedSize(payload));
      result += `${text.slice(copied, match.index)}[${type ?? 'base64'}, ${size}]`;
      copied = end;
    }
    START.lastIndex = end;
  }
  return result + text.slice(copied);
}

/** A payload is one line, or lines of one width and then a shorter one. */
function payloadEnd(text: string, start: number): number {
  const skip = (pattern: RegExp, from: number): number => {
    pattern.lastIndex = from;
    return pattern.test(text) ? pattern.lastIndex : from;
  };
  let end = skip(LINE, start);
  const width = end - start;
  while (
    width >= SHORTEST_WRAPPED_LINE &&
    width <= 128 &&
    text[end - 1] !== '='
  ) {
    const next = skip(BREAK, end);
    const length = skip(LINE, next) - next;
    const isProse = /[ \t.,:;_-]/.test(text.charAt(next + length));
    if (next === end || !length || length > width || length % 4 || isProse) {
      break;
    }
    end = next + length;
    if (length < width) {
      break;
    }
  }
  return end;
}

/** Digits, hex and gene sequences use the same alphabet, but never all of it. */
function looksEncoded(run: string): boolean {
  const sample = run.slice(0, SHORTEST_BARE_RUN);
  return (
    FILE_SIGNATURE.test(run) ||
    (run.length >= SHORTEST_BARE_RUN &&
      [/[G-Z]/, /[g-z]/, /\d/].every(kind => kind.test(sample)) &&
      new Set(sample).size > 32)
  );
}
