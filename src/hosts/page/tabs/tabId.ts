/** Names this page load among the user's tabs. */
export const tabId =
  't' + String(crypto.getRandomValues(new Uint32Array(1))[0] % 1e9);

let lastNumber = 0;

/** An id that says which tab made it, so that a call about it can go there. */
export function nextTabScopedId(): string {
  return `${tabId}-${++lastNumber}`;
}

export function tabOf(scopedId: string): string {
  return scopedId.split('-')[0];
}
