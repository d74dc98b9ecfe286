import type { MemoryDocument } from '../../../hosts/memory/document';
import { MemoryNotebook } from '../../../hosts/memory/notebook';
import type { Result } from '../support/world';
import { cellOf, tagsIn } from './lines';

export const NOTEBOOKS = ['ids.ipynb', 'no-ids.ipynb'];
export const TEXT_FILE = 'notes.py';
export const LEVELS = ['write', 'read', 'none'] as const;

export interface ICell {
  name: string;
  source: string;
  tags: string[];
  outputTags: string[];
  /** An index into `LEVELS`. */
  level: number;
}

/** What a file, or a tab, has of a document at one moment. */
export interface ICopy {
  cells: ICell[];
  level: number;
}

export function copyOfText(path: string, text: string): ICopy {
  const json = path === TEXT_FILE ? { cells: [{ source: text }] } : undefined;
  return copyOf(json ?? JSON.parse(text));
}

export function copyOfOpen(document: MemoryDocument): ICopy {
  if (!(document instanceof MemoryNotebook)) {
    return copyOfText(document.path, document.text);
  }
  const { shared } = document.model;
  const metadata = { jupyter_webmcp: shared.getMetadata('jupyter_webmcp') };
  return copyOf({ metadata, cells: shared.cells.map(cell => cell.toJSON()) });
}

export function tagsOf(copy: ICopy): string[] {
  return copy.cells.flatMap(cell => cell.tags);
}

/** The tabs that a call may go to: those with unsaved edits, then those with the newer file. */
export function holdersAmong(open: MemoryDocument[]): MemoryDocument[] {
  const rank = (each: MemoryDocument): string =>
    `${Number(each.edited)} ${each.describe().modified}`;
  const best = open.map(rank).sort().at(-1);
  return open.filter(each => rank(each) === best);
}

/** The strictest copy holds. Only the same text is sure to be known as the same cell. */
export function levelOf(cell: ICell, copies: ICopy[]): number {
  const isSame = (other: ICell): boolean => other.source === cell.source;
  const levels = copies.flatMap(copy => [copy, ...copy.cells.filter(isSame)]);
  return Math.max(...levels.map(each => each.level));
}

function copyOf(json: Result): ICopy {
  const cells = json.cells.map((cell: Result): ICell => {
    const source = [cell.source].flat().join('');
    return {
      name: cellOf(source),
      source,
      tags: tagsIn(source),
      outputTags: tagsIn(JSON.stringify(cell.outputs ?? [])),
      level: levelIn(cell)
    };
  });
  return { cells, level: levelIn(json) };
}

function levelIn({ metadata }: Result): number {
  return LEVELS.indexOf(metadata?.jupyter_webmcp?.access ?? 'write');
}
