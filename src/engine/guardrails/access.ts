import { isRecord } from '../core/errors';

/** The key in a notebook's or a cell's metadata that holds its access level. */
export const ACCESS_KEY = 'jupyter_webmcp';

/** From the loosest to the strictest. */
export const ACCESS_LEVELS = ['write', 'read', 'none'] as const;

export type Access = (typeof ACCESS_LEVELS)[number];

/** The level in the value under `ACCESS_KEY`. An unknown one counts as none. */
export function accessIn(stored: unknown): Access {
  if (stored === undefined) {
    return 'write';
  }
  if (!isRecord(stored)) {
    return 'none';
  }
  if (Object.keys(stored).length === 0) {
    return 'write';
  }
  return ACCESS_LEVELS.find(level => level === stored.access) ?? 'none';
}

export function stricter(a: Access, b: Access): Access {
  return ACCESS_LEVELS.indexOf(a) > ACCESS_LEVELS.indexOf(b) ? a : b;
}
