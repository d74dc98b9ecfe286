import { isRecord } from '../core/errors';

/** Stored outputs can hold anything, so every field is read through these. */
export type Json = Record<string, unknown>;

export function recordOf(value: unknown): Json {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function stringOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** One of nbformat's multiline strings, or the JSON of anything else. */
export function textOf(value: unknown): string {
  if (Array.isArray(value) && value.every(line => typeof line === 'string')) {
    return value.join('');
  }
  return typeof value === 'string'
    ? value
    : (JSON.stringify(value ?? undefined) ?? '');
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) {
    return `${bytes} B`;
  }
  return bytes < 999_500
    ? `${Math.round(bytes / 1000)} kB`
    : `${(bytes / 1_000_000).toFixed(1)} MB`;
}

export function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** The first few distinct items, and how many more there are. */
export function listed(items: readonly string[], most: number): string {
  const distinct = [...new Set(items)].filter(Boolean);
  const more = distinct.length - most;
  return (
    distinct.slice(0, most).join(', ') + (more > 0 ? `, ${more} more` : '')
  );
}

/** `text` without blank lines before it or white space after it. */
export function trimLines(text: string): string {
  const firstCharacter = text.length - text.trimStart().length;
  return text.slice(text.lastIndexOf('\n', firstCharacter) + 1).trimEnd();
}
