import { digest } from '../core/text';
import type { IIdSnapshot } from '../ports/engine';

const PREFIX_LENGTH = 8;
const LONGEST_SHOWN_WHOLE = 12;

export interface ILoadedCell {
  /** The id in the file or the model. */
  nativeId?: string;
  source: string;
}

export interface IIdMemory {
  load(): IIdSnapshot | undefined;
  save(snapshot: IIdSnapshot): void;
}

/**
 * The ids of one notebook's cells, kept across loads and saves.
 *
 * An id is never given to a second cell, so an old one finds nothing.
 */
export class CellIds {
  constructor(private _memory?: IIdMemory) {}

  /**
   * Ids for a notebook just loaded. `durable` says whether its format stores
   * ids; if not, a cell keeps its id for as long as it can be told apart.
   */
  adopt(
    cells: readonly ILoadedCell[],
    version: string,
    durable: boolean
  ): string[] {
    const digests = cells.map(cell => digest(cell.source));
    const recalled = durable ? undefined : this._memory?.load();
    const last =
      recalled && recalled.version >= this._last.version
        ? recalled
        : this._last;
    const unchanged =
      (!durable || version === last.version) &&
      digests.join() === last.digests.join();
    const before = uniqueIndexes(last.digests);
    const now = uniqueIndexes(digests);
    const used = new Set<string>();
    const ids = cells.map(({ nativeId }, index) => {
      const stored = durable && typeof nativeId === 'string' && nativeId;
      const moved = now.has(digests[index]) && before.get(digests[index]);
      const candidates = [
        stored && this._seen.has(stored) && stored,
        unchanged && last.ids[index],
        stored,
        !durable && moved !== false && last.ids[moved ?? -1]
      ];
      // Derived from the file, so that every engine gives the same ids.
      const id =
        candidates.find(each => each && !used.has(each)) ||
        this._unseen(`${version} ${index} ${digests[index]}`);
      used.add(id);
      return this.register(id);
    });
    this._durable = durable;
    this._last = { version, digests, ids };
    return ids;
  }

  /** Notes what was just saved, for the next `adopt`. */
  remember(
    cells: readonly { id: string; source: string }[],
    version: string
  ): void {
    this._last = idSnapshot(cells, version);
    if (!this._durable) {
      this._memory?.save(this._last);
    }
  }

  /** Like `remember`, for what a window has saved in a format that stores no ids. */
  rememberUnstored(snapshot: IIdSnapshot): void {
    this._last = snapshot;
    this._memory?.save(snapshot);
  }

  fresh(): string {
    return this.register(this._unseen(String(Math.random())));
  }

  register(id: string): string {
    if (!this._seen.has(id)) {
      this._seen.add(id);
      const prefix = id.slice(0, PREFIX_LENGTH);
      this._byPrefix.set(prefix, this._byPrefix.has(prefix) ? null : id);
    }
    return id;
  }

  /** The id as results show it. */
  shorten(id: string): string {
    const prefix = id.slice(0, PREFIX_LENGTH);
    return id.length > LONGEST_SHOWN_WHOLE && this._byPrefix.get(prefix) === id
      ? prefix
      : id;
  }

  /** The whole id for an id or a prefix of one. */
  resolve(input: string): string | undefined {
    if (this._seen.has(input)) {
      return input;
    }
    const only = this._byPrefix.get(input.slice(0, PREFIX_LENGTH));
    const candidates = only === null ? [...this._seen] : only ? [only] : [];
    const matches = candidates.filter(id => id.startsWith(input));
    return matches.length === 1 ? matches[0] : undefined;
  }

  private _unseen(seed: string): string {
    let id = `c${digest(seed)}`;
    while (this._seen.has(id)) {
      id = `c${digest(seed + id)}`;
    }
    return id;
  }

  /** `null` where several ids share the prefix. */
  private _byPrefix = new Map<string, string | null>();
  private _durable = true;
  private _last: IIdSnapshot = { version: '', digests: [], ids: [] };
  private _seen = new Set<string>();
}

export function idSnapshot(
  cells: readonly { id: string; source: string }[],
  version: string
): IIdSnapshot {
  const digests = cells.map(cell => digest(cell.source));
  return { version, digests, ids: cells.map(cell => cell.id) };
}

/** The index of each value that occurs exactly once. */
function uniqueIndexes(values: string[]): Map<string, number> {
  const indexes = new Map<string, number>();
  values.forEach((value, i) => indexes.set(value, indexes.has(value) ? -1 : i));
  return new Map([...indexes].filter(([, index]) => index >= 0));
}
