/**
 * A function whose calls within `milliseconds` lead to one call of `action`.
 * Lumino's Throttler would drop a call that `action` itself makes.
 */
export function batched(action: () => void, milliseconds: number): () => void {
  let timer: number | undefined;
  return () => {
    timer ??= window.setTimeout(() => {
      timer = undefined;
      action();
    }, milliseconds);
  };
}

/** Setting the same text again would still cost a layout. */
export function setText(node: HTMLElement, text: string): void {
  if (node.textContent !== text) {
    node.textContent = text;
  }
}
