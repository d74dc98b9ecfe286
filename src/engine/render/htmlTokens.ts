import { Tokenizer } from 'htmlparser2';

export type Attributes = ReadonlyMap<string, string>;

export interface IHtmlHandler {
  open(name: string, attributes: Attributes, selfClosing: boolean): void;
  close(name: string): void;
  text(text: string): void;
}

/**
 * Reports the tags and text of `html` in order. No element is ever made, so
 * nothing runs or loads; and with no tree, any nesting takes linear time.
 */
export function scanHtml(html: string, handler: IHtmlHandler): void {
  let tag = '';
  let attributes = new Map<string, string>();
  let attribute = '';
  let value = '';
  const name = (start: number, end: number): string =>
    html.slice(start, end).toLowerCase();
  const skip = (): void => undefined;
  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname(start, end) {
        tag = name(start, end);
        attributes = new Map();
      },
      onattribname(start, end) {
        attribute = name(start, end);
        value = '';
      },
      onattribdata: (start, end) => (value += html.slice(start, end)),
      onattribentity: code => (value += String.fromCodePoint(code)),
      onattribend() {
        // Of two attributes with one name, a browser uses the first.
        attributes.set(attribute, attributes.get(attribute) ?? value);
      },
      onopentagend: () => handler.open(tag, attributes, false),
      onselfclosingtag: () => handler.open(tag, attributes, true),
      onclosetag: (start, end) => handler.close(name(start, end)),
      ontext: (start, end) => handler.text(html.slice(start, end)),
      ontextentity: code => handler.text(String.fromCodePoint(code)),
      oncdata: skip,
      oncomment: skip,
      ondeclaration: skip,
      onprocessinginstruction: skip,
      onend: skip
    }
  );
  tokenizer.write(html);
  tokenizer.end();
}
