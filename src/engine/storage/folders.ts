import { ignore, invalid, ToolError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { IListedEntry } from '../ports/storage';
import type { Files } from './files';

/** A browser keeps six connections to a server; leave some for other calls. */
const AT_ONCE = 4;

export interface IListOptions {
  recursive?: boolean;
  includeHidden?: boolean;
}

/** Lists folders. */
export class Folders {
  constructor(private _files: Files) {}

  async assertFolder(path: string): Promise<void> {
    if (path && (await this._files.stat(path)).type !== 'directory') {
      throw invalid(`"${path}" is a file, not a folder.`);
    }
  }

  /** Sorted by path. */
  async list(path: string, options: IListOptions): Promise<IListedEntry[]> {
    await this.assertFolder(path);
    const read = (folder: string): Promise<IListedEntry[]> =>
      this._files.storage.list(folder, !!options.includeHidden);
    const entries = await read(path);
    const waiting = options.recursive ? entries.filter(isFolder) : [];
    while (waiting.length) {
      const listings = await Promise.all(
        waiting
          .splice(0, AT_ONCE)
          .map(each => read(each.path).catch(ignore('NOT_FOUND', 'UNREADABLE')))
      );
      for (const entry of listings.flatMap(listing => listing ?? [])) {
        entries.push(entry);
        if (isFolder(entry)) {
          waiting.push(entry);
        }
      }
      if (entries.length > LIMITS.walkEntries) {
        throw new ToolError(
          'TOO_LARGE',
          `"${path || '/'}" holds more than ${LIMITS.walkEntries} entries. Go through its folders one at a time.`
        );
      }
    }
    return entries.sort((a, b) => (a.path < b.path ? -1 : 1));
  }
}

export function isFolder(entry: IListedEntry): boolean {
  return entry.type === 'directory';
}
