import type { Fields } from './errors';
import { invalid, ToolError } from './errors';
import { blankToken, holdsToken, mask } from './secrets';
import { hashText, lineAt, pageEnd } from './text';

const STALE_TEXT_BYTES = 12_000;
const LISTED_MATCHES = 10;

export interface ITextChange {
  content?: string;
  sourceHash?: string;
  find?: string;
  replace?: string;
}

/** What is being changed, in the words that its errors use. */
export interface ITextSubject {
  name: string;
  staleCode: 'STALE_CELL' | 'STALE_FILE';
  textField: 'source' | 'content';
  readTool: string;
  /** Called with its text when the agent has given the right hash. */
  proved(text: string): void;
  /** Called with its text when an error is about to show all of that. */
  shown(text: string): void;
}

/** Whether the arguments change the text. Throws if they have two meanings. */
export function changesText({ content, find, replace }: ITextChange): boolean {
  if (content !== undefined && (find ?? replace) !== undefined) {
    throw invalid('Give either content, or find with replace, but not both.');
  }
  // Matching would take it for a character of the masked token.
  if (find?.includes('\0')) {
    throw invalid('find cannot hold a NUL character.');
  }
  if ((find === undefined) !== (replace === undefined)) {
    throw invalid('find and replace go together.');
  }
  return (content ?? find) !== undefined;
}

/** `change` with each of its texts converted. */
export function mapTexts(
  change: ITextChange,
  convert: (text: string) => string
): ITextChange {
  const [content, find, replace] = [
    change.content,
    change.find,
    change.replace
  ].map(text => text && convert(text));
  return { sourceHash: change.sourceHash, content, find, replace };
}

/** Throws unless the agent has seen `text` as it is now. */
export function assertSeen(
  text: string,
  sourceHash: string | undefined,
  subject: ITextSubject
): void {
  if (sourceHash === undefined) {
    if (text !== '') {
      throw invalid(
        `Replacing ${subject.name} needs its sourceHash, from ${subject.readTool}. find with replace needs none.`
      );
    }
    return;
  }
  if (sourceHash === hashText(text)) {
    return subject.proved(text);
  }
  const fields = currentText(text, subject);
  throw new ToolError(
    subject.staleCode,
    `The text of ${subject.name} is not the one with that sourceHash, so nothing was changed. ` +
      (fields.sourceHash
        ? 'Redo your change on the current text, which is given here.'
        : `This is its start; ${subject.readTool} gives all of it, with the hash.`),
    fields
  );
}

/** What an error about a stale text says of it. Only a whole text has its hash. */
export function currentText(text: string, subject: ITextSubject): Fields {
  const shown = mask(text);
  const end = pageEnd(shown, 0, STALE_TEXT_BYTES);
  if (end < shown.length) {
    return { [subject.textField]: shown.slice(0, end) };
  }
  subject.shown(text);
  return { [subject.textField]: shown, sourceHash: hashText(text) };
}

/** `text` after the change. */
export function changeText(
  text: string,
  change: ITextChange,
  subject: ITextSubject
): string {
  const { content, sourceHash, find, replace } = change;
  if (content !== undefined || sourceHash !== undefined) {
    assertSeen(text, sourceHash, subject);
  }
  if (content !== undefined && holdsToken(text)) {
    throw invalid(
      `The text of ${subject.name} holds the server token, which reads mask. Change it with find and replace.`
    );
  }
  if (find === undefined || replace === undefined) {
    return content ?? text;
  }
  const start = onlyMatch(blankToken(text), find, subject);
  return text.slice(0, start) + replace + text.slice(start + find.length);
}

function onlyMatch(text: string, find: string, subject: ITextSubject): number {
  const starts: number[] = [];
  let start = text.indexOf(find);
  while (start >= 0 && starts.length <= LISTED_MATCHES) {
    starts.push(start);
    start = text.indexOf(find, start + 1);
  }
  if (starts.length === 0) {
    throw new ToolError(
      'NOT_FOUND',
      `find matches nothing in ${subject.name}. It must match exactly, white space included; check the text with ${subject.readTool}.`
    );
  }
  if (starts.length > 1) {
    const lines = starts.slice(0, LISTED_MATCHES).map(at => lineAt(text, at));
    const more = starts.length > LISTED_MATCHES ? ' and more' : '';
    throw invalid(
      `find matches more than once in ${subject.name}, on lines ${lines.join(', ')}${more}. Add nearby text to make it unique.`
    );
  }
  return starts[0];
}
