import type { Fields } from '../core/errors';
import { isRecord } from '../core/errors';

/** Every `sourceHash` in a result. */
export function hashesIn(
  value: unknown,
  found = new Set<string>()
): Set<string> {
  if (isRecord(value) && typeof value.sourceHash === 'string') {
    found.add(value.sourceHash);
  }
  if (typeof value === 'object' && value !== null) {
    Object.values(value).forEach(each => hashesIn(each, found));
  }
  return found;
}

/** A result's hashes stand for what its own caller has seen, and no other agent. */
export function withoutHashes(result: Fields): Fields {
  return JSON.parse(
    JSON.stringify(result, (key, value: unknown) =>
      key === 'sourceHash' || key === 'notebookHash' ? undefined : value
    )
  ) as Fields;
}
