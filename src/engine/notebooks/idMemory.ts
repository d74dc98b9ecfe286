import type { IIdMemory, IIdSnapshot } from './cellIds';

const MOST_NOTEBOOKS = 5;
/** Keeps all five well inside the quota that Jupyter shares with us. */
const MOST_CELLS = 2000;

/**
 * Remembers the ids of a notebook whose format stores none, for the other tabs
 * and for this one after a reload. It holds ids and checksums, and no text.
 */
export function idMemory(scope: string, path: string): IIdMemory {
  const key = `jupyter-webmcp:ids:${scope}`;
  const all = (): [string, IIdSnapshot][] =>
    JSON.parse(localStorage.getItem(key) ?? '[]') as [string, IIdSnapshot][];
  return {
    load: () => new Map(all()).get(path),
    save: snapshot => {
      if (snapshot.ids.length <= MOST_CELLS) {
        const others = all().filter(([each]) => each !== path);
        const kept = [...others, [path, snapshot]].slice(-MOST_NOTEBOOKS);
        try {
          localStorage.setItem(key, JSON.stringify(kept));
        } catch {
          // With the quota used up, another tab gives NOT_FOUND for these ids.
        }
      }
    }
  };
}
