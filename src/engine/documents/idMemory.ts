import type { IIdSnapshot } from '../ports/engine';
import type { IState } from '../ports/state';
import type { IIdMemory } from './cellIds';

const KEY = 'ids';
const MOST_NOTEBOOKS = 5;
/** Keeps all five well inside the quota that a page shares with Jupyter. */
const MOST_CELLS = 2000;

/**
 * Remembers the ids of a notebook whose format stores none, for the next
 * engine. It holds ids and checksums, and no text.
 */
export function idMemory(state: IState, path: () => string): IIdMemory {
  const all = (): [string, IIdSnapshot][] =>
    (state.recall(KEY) ?? []) as [string, IIdSnapshot][];
  return {
    load: () => new Map(all()).get(path()),
    save: snapshot => {
      if (snapshot.ids.length <= MOST_CELLS) {
        const others = all().filter(([each]) => each !== path());
        state.remember(
          KEY,
          [...others, [path(), snapshot]].slice(-MOST_NOTEBOOKS)
        );
      }
    }
  };
}
