const BOM = '\uFEFF';

/** A file's text as an editor shows it, and how to write text back its way. */
export interface ITextForm {
  /** With no byte-order mark, and `\n` for line ends if they are all alike. */
  text: string;
  /** An agent's text in the line ends of `text`. */
  normalize(text: string): string;
  /** The content to store for a changed `text`. */
  restore(text: string): string;
}

export function textForm(content: string): ITextForm {
  const mark = content.startsWith(BOM) ? BOM : '';
  const body = content.slice(mark.length);
  const ending = /\r\n?|\n/.exec(body)?.[0] ?? '\n';
  const other = { '\n': /\r/, '\r': /\n/ }[ending] ?? /\r(?!\n)|(?<!\r)\n/;
  if (other.test(body)) {
    return {
      text: body,
      normalize: text => text,
      restore: text => mark + text
    };
  }
  const convert = (text: string, from: string, to: string): string =>
    from === to ? text : text.replaceAll(from, to);
  return {
    text: convert(body, ending, '\n'),
    normalize: text => text.replaceAll('\r\n', '\n'),
    restore: text => mark + convert(text, '\n', ending)
  };
}
