import type { Fields } from './errors';
import { isRecord } from './errors';
import { mask } from './secrets';
import { characterStart, jsonBytes, largestFitting } from './text';

const ALWAYS_KEPT = ['success', 'isError', 'code', 'status', 'pendingId'];
const HASHED_TEXTS = ['source', 'content'];
const NOTICE =
  'Cut to fit maxResultLength. Ask for less at a time; read_cell and read_file page through anything.';

/** Shorter strings are names, ids and paths, which are useless when cut. */
const SHORTEST_CUT = 80;
const CHARACTERS_PER_ITEM = 20;

/**
 * A result as plain JSON with the token masked, within `maxBytes`.
 *
 * Tools page their own results; this holds the bound for whatever they missed.
 */
export function boundResult(result: Fields, maxBytes: number): Fields {
  const plain = JSON.parse(JSON.stringify(result, maskEntry)) as Fields;
  if (jsonBytes(plain) <= maxBytes) {
    return plain;
  }
  const kept = Object.fromEntries(
    Object.entries(plain).filter(
      ([key, value]) =>
        ALWAYS_KEPT.includes(key) && jsonBytes(value) <= SHORTEST_CUT
    )
  );
  const cutTo = (size: number): Fields => ({
    ...kept,
    ...(size > 0 && (shrink(plain, size) as Fields)),
    truncated: NOTICE
  });
  return cutTo(
    largestFitting(maxBytes, size => jsonBytes(cutTo(size)) <= maxBytes)
  );
}

function maskEntry(_key: string, value: unknown): unknown {
  if (typeof value === 'string') {
    return mask(value);
  }
  return isRecord(value) && Object.keys(value).some(key => mask(key) !== key)
    ? Object.fromEntries(Object.entries(value).map(([k, v]) => [mask(k), v]))
    : value;
}

function shrink(value: unknown, size: number): unknown {
  const mostItems = Math.ceil(size / CHARACTERS_PER_ITEM);
  if (typeof value === 'string') {
    const length = Math.max(size, SHORTEST_CUT);
    return value.length > length
      ? `${value.slice(0, characterStart(value, length))}[… cut]`
      : value;
  }
  if (Array.isArray(value)) {
    return value.slice(0, mostItems).map(item => shrink(item, size));
  }
  if (!isRecord(value)) {
    return value;
  }
  const shrunk = Object.fromEntries(
    Object.entries(value)
      .slice(0, Math.max(mostItems, 20))
      .map(([key, item]) => [key, shrink(item, size)])
  );
  if (HASHED_TEXTS.some(key => shrunk[key] !== value[key])) {
    // The hash would let the agent replace text that it has not seen.
    delete shrunk.sourceHash;
  }
  return shrunk;
}
