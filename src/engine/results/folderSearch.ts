import type { IListedEntry } from '../ports/storage';
import { isFolder } from '../storage/folders';
import type { Fields } from '../core/errors';
import { ignore } from '../core/errors';
import { LIMITS, megabytes } from '../core/limits';
import { jsonBytes } from '../core/text';

const AT_ONCE = 4;

/** A page of the entries, from `offset` on, in which `search` finds something. */
export async function searchFolder(
  all: IListedEntry[],
  offset: number,
  search: (path: string) => Promise<Fields | undefined>,
  budget: number
): Promise<Fields> {
  const entries: Fields[] = [];
  let bytes = 0;
  let skipped = 0;
  const result = (nextOffset?: number): Fields => ({
    entries,
    nextOffset,
    note: skipped
      ? `Files not searched, as binary, broken or over ${megabytes(LIMITS.searchFileBytes)}: ${skipped}.`
      : undefined
  });
  const skip = (): undefined => void skipped++;
  const searchEntry = async (
    entry: IListedEntry
  ): Promise<Fields | undefined> => {
    if (isFolder(entry)) {
      return undefined;
    }
    const found =
      entry.size > LIMITS.searchFileBytes
        ? skip()
        : await search(entry.path)
            .catch(ignore('NOT_FOUND', 'BLOCKED'))
            .catch(
              (error: unknown) =>
                ignore('UNREADABLE', 'CONFLICT')(error) ?? skip()
            );
    return found && { path: entry.path, type: entry.type, ...found };
  };
  for (let start = offset; start < all.length; start += AT_ONCE) {
    const batch = await Promise.all(
      all.slice(start, start + AT_ONCE).map(searchEntry)
    );
    for (const [index, found] of batch.entries()) {
      bytes += found ? jsonBytes(found) : 0;
      if (bytes > budget && entries.length) {
        return result(start + index);
      }
      entries.push(...(found ? [found] : []));
    }
  }
  return result();
}
