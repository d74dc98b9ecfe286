import type * as nbformat from '@jupyterlab/nbformat';

import type { Fields } from '../core/errors';
import { hasCode, ToolError } from '../core/errors';
import type { IStorage } from '../ports/storage';
import { withMetadata } from './cell';

/** A stored notebook's JSON, with the server's word on which cells it trusts. */
export async function fetchNotebook(
  storage: IStorage,
  path: string
): Promise<nbformat.INotebookContent> {
  try {
    const model = await storage.get(path, { type: 'notebook', content: true });
    return checked(path, model.content);
  } catch (error) {
    if (!hasCode(error, 'UNREADABLE') && !hasCode(error, 'SERVER_ERROR')) {
      throw error;
    }
  }
  // The server refuses a byte-order mark, and its errors quote the file.
  const json = checked(path, parsed(path, await storage.readText(path)));
  const cells = json.cells.map(cell =>
    withMetadata(cell, 'trusted', undefined)
  );
  return { ...json, cells };
}

/** As the server gives it. A shared model would join a list of lines with commas. */
function joinStream(this: Fields, key: string, value: unknown): unknown {
  return key === 'text' && this.output_type === 'stream' && Array.isArray(value)
    ? value.join('')
    : value;
}

function parsed(path: string, content: string): unknown {
  try {
    return JSON.parse(content.replace(/^\uFEFF/, ''), joinStream);
  } catch (error) {
    // The parser's message can quote text that the owner has hidden.
    const place = /line \d+ column \d+/.exec(String(error))?.[0];
    const what = content.trim() ? 'it is not valid JSON' : 'the file is empty';
    throw unreadable(path, place ? `${what} (${place})` : what);
  }
}

function checked(path: string, content: unknown): nbformat.INotebookContent {
  const json = content as Partial<nbformat.INotebookContent> | null;
  if (typeof json?.nbformat === 'number' && json.nbformat !== 4) {
    throw unreadable(path, `it is in nbformat ${json.nbformat}, not 4`);
  }
  if (!json?.nbformat || !Array.isArray(json.cells)) {
    throw unreadable(path, 'it has no nbformat version or no list of cells');
  }
  const broken = json.cells.findIndex(cell => !isCell(cell));
  if (broken >= 0) {
    throw unreadable(path, `cell ${broken} has no type or no text source`);
  }
  return json as nbformat.INotebookContent;
}

function isCell(cell: Partial<nbformat.ICell> | null): boolean {
  const lines = [cell?.source ?? ''].flat();
  return (
    typeof cell?.cell_type === 'string' &&
    lines.every(line => typeof line === 'string')
  );
}

function unreadable(path: string, cause: string): ToolError {
  return new ToolError(
    'UNREADABLE',
    `"${path}" is not a readable notebook: ${cause}. It was not touched; ask the user to repair or restore it.`
  );
}
