import { LIMITS } from '../core/limits';
import { LINK_BYTES } from '../guardrails/otherNames';
import type { Stat } from '../ports/storage';
import { versionOf } from './files';

const MOST_DOCUMENTS = 8;

export interface IStored<T> {
  stat: Stat;
  value: T;
  /** Nothing was fetched, so `stat` is only a moment old. */
  cached?: boolean;
}

/** The last few closed documents, so that paging fetches each only once. */
export class StoredCache<T> {
  /** The cached document if `stat` says it is current, else a newly loaded one. */
  async get(
    path: string,
    stat: Stat,
    load: () => Promise<T>
  ): Promise<IStored<T>> {
    const cached = this._entries.get(path);
    // A link's version stays the same when its target, and a level in it, changes.
    const mayBeLink = (stat.size ?? 0) <= LINK_BYTES;
    const current =
      cached && !mayBeLink && versionOf(cached.stat) === versionOf(stat);
    // `stat` is older than the content, so a write in between shows as a change.
    const entry = this.set(path, stat, current ? cached.value : await load());
    return { ...entry, cached: current };
  }

  /** The document as it was last loaded or saved, which the file may have outrun. */
  last(path: string): IStored<T> | undefined {
    return this._entries.get(path);
  }

  delete(path: string): void {
    this._entries.delete(path);
  }

  set(path: string, stat: Stat, value: T): IStored<T> {
    const entry = { stat, value };
    this._entries.delete(path);
    this._entries.set(path, entry);
    let bytes = 0;
    [...this._entries].reverse().forEach(([key, each], age) => {
      bytes += each.stat.size ?? 0;
      if (age >= MOST_DOCUMENTS || bytes > LIMITS.documentBytes) {
        this._entries.delete(key);
      }
    });
    return entry;
  }

  private _entries = new Map<string, IStored<T>>();
}
