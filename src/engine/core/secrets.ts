import type { IFingerprint } from './fingerprint';
import { findToken } from './fingerprint';

const MASK = '[token]';

/** A shorter token is an everyday word, and masking it would break paths. */
const SHORTEST_TOKEN = 6;

let pageToken = '';
let fingerprints: IFingerprint[] = [];

/** `others` stand for the tokens that only the server has, such as a hub's. */
export function setServerToken(
  value: string,
  others: IFingerprint[] = []
): void {
  pageToken = value.length >= SHORTEST_TOKEN ? value : '';
  fingerprints = others;
}

export function holdsToken(text: string): boolean {
  return tokensIn(text).length > 0;
}

/** Mask a text before paging it, as a page break could split the token. */
export function mask(text: string): string {
  return replaceTokens(text, () => MASK);
}

/** Hide the token but keep all offsets, so that matching cannot guess it. */
export function blankToken(text: string): string {
  return replaceTokens(text, token => '\0'.repeat(token.length));
}

/** A slice could hold only a part of the token, which `mask` would miss. */
export function maskedSlice(text: string, start: number, end: number): string {
  return blankToken(text).slice(start, end).replace(/\0+/g, MASK);
}

function replaceTokens(text: string, by: (token: string) => string): string {
  return tokensIn(text).reduce(
    (rest, token) => rest.replaceAll(token, by),
    text
  );
}

function tokensIn(text: string): string[] {
  const found = fingerprints.flatMap(each => findToken(text, each) ?? []);
  return pageToken && text.includes(pageToken) ? [...found, pageToken] : found;
}
