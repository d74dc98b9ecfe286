import type { ReadonlyJSONObject } from '@lumino/coreutils';
import { JSONExt } from '@lumino/coreutils';

import { nameMatcher } from '../core/globs';
import type { ToolEntry } from './settings';

const ALL_OWN = 'jupyter-webmcp:*';
/** An id or a glob that can name only this extension's commands. */
const ONLY_OWN = /^jupyter-webmcp:([\w*?-]|\{[\w*?,-]*\})+$/;

/**
 * The user's `tools`, held to the administrator's. Entries for this extension's
 * own commands stay, since each is judged as its tool. If any other goes beyond
 * the administrator's, theirs take its place.
 */
export function toolsWithin(
  floor: ToolEntry[],
  user: ToolEntry[]
): ToolEntry[] {
  const isInFloor = (entry: ToolEntry): boolean =>
    floor.some(other =>
      JSONExt.deepEqual(
        entry as ReadonlyJSONObject,
        other as ReadonlyJSONObject
      )
    );
  const added = user.filter(entry => !isInFloor(entry));
  if (added.every(({ command }) => ONLY_OWN.test(command))) {
    return user;
  }
  const own = added.flatMap(entry => {
    if (ONLY_OWN.test(entry.command)) {
      return [entry];
    }
    return nameMatcher([entry.command])(ALL_OWN) ? [{ command: ALL_OWN }] : [];
  });
  return [...floor, ...own];
}
