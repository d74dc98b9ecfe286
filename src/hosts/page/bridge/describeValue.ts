import { Widget } from '@lumino/widgets';

const DEEPEST = 6;

/** A command's return value as plain JSON. Live objects are named, not dumped. */
export function describeValue(value: unknown, depth = 0): unknown {
  if (value instanceof Widget) {
    const { context } = value as { context?: { path?: string } };
    return { widget: value.title.label || value.id, path: context?.path };
  }
  if (typeof value === 'function' || typeof value === 'symbol') {
    return undefined;
  }
  if (typeof value !== 'object' || value === null) {
    return typeof value === 'bigint' ? String(value) : value;
  }
  if (depth >= DEEPEST) {
    return '[… nested too deep]';
  }
  if (Array.isArray(value)) {
    return value.map(item => describeValue(item, depth + 1));
  }
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && prototype !== null) {
    const { id, name } = value as { id?: unknown; name?: unknown };
    return describeValue({ object: true, id, name }, DEEPEST - 1);
  }
  // A contents model's bytes could be a notebook, around its access levels.
  const isFile = 'last_modified' in value && 'content' in value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => !(isFile && key === 'content'))
      .map(([key, item]) => [key, describeValue(item, depth + 1)])
  );
}
