const MASK = '[token]';

/** A shorter token is an everyday word, and masking it would break paths. */
const SHORTEST_TOKEN = 6;

let token = '';

export function setServerToken(value: string): void {
  token = value.length >= SHORTEST_TOKEN ? value : '';
}

export function holdsToken(text: string): boolean {
  return token !== '' && text.includes(token);
}

/** Mask a text before paging it, as a page break could split the token. */
export function mask(text: string): string {
  return token ? text.replaceAll(token, MASK) : text;
}

/** Hide the token but keep all offsets, so that matching cannot guess it. */
export function blankToken(text: string): string {
  return token ? text.replaceAll(token, '\0'.repeat(token.length)) : text;
}

/** A slice could hold only a part of the token, which `mask` would miss. */
export function maskedSlice(text: string, start: number, end: number): string {
  return blankToken(text).slice(start, end).replace(/\0+/g, MASK);
}
