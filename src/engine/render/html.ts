import { HtmlTable } from './htmlTable';
import type { Attributes, IHtmlHandler } from './htmlTokens';
import { scanHtml } from './htmlTokens';
import { describeData } from './images';
import { trimLines } from './values';

const names = (list: string): Set<string> => new Set(list.split(' '));

const BLOCKS = names(
  'address article aside blockquote br caption dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary ul'
);
/** Their content is not text that a reader sees. */
const OPAQUE = names(
  'audio button canvas iframe noscript script style svg template title video'
);
/** Hiding holds only for tags that are sure to be closed. */
const HIDEABLE = names('a div pre section span table ul');
const HIDING_STYLE = /display:\s*none|visibility:\s*hidden/i;
const SMALLEST_DRAWING = 64;

export interface IHtmlText {
  text: string;
  /** The source of its scripts, where chart libraries keep their data. */
  scripts: string[];
  hasTable: boolean;
  hasPicture: boolean;
}

export function htmlText(html: string): IHtmlText {
  const reader = new HtmlReader();
  scanHtml(html, reader);
  const { scripts, hasTable, hasPicture } = reader;
  return { text: reader.finish(), scripts, hasTable, hasPicture };
}

class HtmlReader implements IHtmlHandler {
  scripts: string[] = [];
  hasTable = false;
  hasPicture = false;

  open(name: string, attributes: Attributes, selfClosing: boolean): void {
    if (name === 'script') {
      this.scripts.push('');
      this._inScript = true;
    }
    if (this._skipped) {
      this._skipped.depth +=
        name === this._skipped.name && !selfClosing ? 1 : 0;
      return;
    }
    const hidden =
      attributes.has('hidden') ||
      HIDING_STYLE.test(attributes.get('style') ?? '');
    if (OPAQUE.has(name) || (hidden && HIDEABLE.has(name))) {
      this._skipped = selfClosing ? undefined : { name, depth: 1 };
    }
    this._breakAt(name);
    this._openStructure(name, attributes);
    if (!hidden) {
      this._write(this._mark(name, attributes));
    }
  }

  close(name: string): void {
    this._inScript = false;
    if (this._skipped) {
      if (name === this._skipped.name && --this._skipped.depth === 0) {
        this._skipped = undefined;
      }
      return;
    }
    this._breakAt(name);
    if (name === 'table' && this._tableDepth && --this._tableDepth === 0) {
      this._endRow();
      this._table = undefined;
    } else if (this._tableDepth === 1 && (name === 'td' || name === 'th')) {
      this._table?.endCell();
    } else if (name === 'pre') {
      this._preformatted = false;
    } else if (name === 'a' && this._link) {
      const { href, label } = this._link;
      this._link = undefined;
      this._write(label.trim() && label.trim() !== href ? ` (${href})` : '');
    } else if (name === 'option') {
      this._write(' ');
    }
  }

  text(text: string): void {
    if (this._inScript) {
      this.scripts[this.scripts.length - 1] += text;
    } else if (!this._skipped) {
      this._write(text);
    }
  }

  finish(): string {
    this._endRow();
    return trimLines(this._lines.join('\n'));
  }

  /** A table inside another is only text in the outer one's cell. */
  private _openStructure(name: string, attributes: Attributes): void {
    if (name === 'table' && !this._skipped && ++this._tableDepth === 1) {
      this._endLine();
      this._table = new HtmlTable();
      this.hasTable = true;
    } else if (/^t[rdh]$/.test(name) && this._tableDepth !== 1) {
      this._write(name === 'tr' ? '; ' : ' ');
    } else if (name === 'tr') {
      this._endRow();
    } else if (name === 'td' || name === 'th') {
      this._table?.startCell(attributes);
    } else if (name === 'pre' && !this._skipped) {
      this._preformatted = true;
    } else if (name === 'a') {
      const href = attributes.get('href') ?? '';
      this._link = /^(?:$|#|javascript:)/.test(href)
        ? undefined
        : { href, label: '' };
    }
  }

  /** The text that stands for a tag. */
  private _mark(name: string, attributes: Attributes): string {
    const get = (attribute: string): string => attributes.get(attribute) ?? '';
    const placeholder = (...words: string[]): string =>
      ` [${words.filter(Boolean).join(' ')}] `;
    switch (name) {
      case 'li':
        return '- ';
      case 'sup':
        return '^';
      case 'svg':
      case 'canvas':
        // Small drawings are icons.
        if (
          !(
            parseFloat(get('width') || get('viewbox').split(' ')[2]) >=
            SMALLEST_DRAWING
          )
        ) {
          return '';
        }
        this.hasPicture = true;
        return placeholder(name);
      case 'img':
      case 'iframe':
        this.hasPicture = true;
        return placeholder(
          name,
          get('alt') || get('title'),
          sourceOf(get('src'))
        );
      case 'audio':
      case 'video':
        return placeholder(name, sourceOf(get('src')));
      case 'progress':
        return placeholder(name, `${get('value')}/${get('max') || 1}`);
      case 'input': {
        const type = get('type').trim().toLowerCase();
        if (type === 'password') {
          return placeholder('password');
        }
        return /^(?:hidden|checkbox|radio)$/.test(type) || !get('value')
          ? ''
          : placeholder(name, get('value'));
      }
      default:
        return /^h[1-6]$/.test(name) ? `${'#'.repeat(Number(name[1]))} ` : '';
    }
  }

  private _write(text: string): void {
    if (this._link) {
      this._link.label += text;
    }
    if (this._table?.cell !== undefined) {
      this._table.cell += text;
    } else {
      this._line += text;
    }
  }

  private _breakAt(name: string): void {
    if (!BLOCKS.has(name)) {
      return;
    }
    if (this._table?.cell !== undefined) {
      this._write(' ');
    } else if (this._line !== '- ') {
      this._endLine();
    }
  }

  private _endRow(): void {
    this._endLine();
    const row = this._table?.endRow();
    if (row) {
      this._lines.push(row);
    }
  }

  private _endLine(): void {
    const line = this._preformatted
      ? trimLines(this._line)
      : this._line.replace(/\s+/g, ' ').trim();
    if (line) {
      this._lines.push(line);
    }
    this._line = '';
  }

  private _lines: string[] = [];
  private _line = '';
  private _inScript = false;
  private _preformatted = false;
  private _link?: { href: string; label: string };
  private _skipped?: { name: string; depth: number };
  private _table?: HtmlTable;
  private _tableDepth = 0;
}

/** A URL, or only the type and size of the data that it holds. */
function sourceOf(url: string): string {
  const [, type, base64] =
    /^\s*data:([^;,]*)[^,]*?(;base64)?,/.exec(url.slice(0, 200)) ?? [];
  if (type === undefined) {
    return url;
  }
  const data = url.slice(url.indexOf(',') + 1);
  return base64 ? describeData(type, data) : type;
}
