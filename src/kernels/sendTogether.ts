/**
 * Holds back what `work` sends to kernels, and sends it all when `work` returns.
 *
 * JupyterLab lays out the page for each cell that it queues. In a large
 * notebook that takes so long that a cell could reach the kernel after an
 * earlier one has failed, and so would run. A connection has no way to pause.
 */
export function sendTogether<T>(work: () => T): T {
  const { prototype } = WebSocket;
  // eslint-disable-next-line @typescript-eslint/unbound-method
  const original = prototype.send;
  const held: (() => void)[] = [];
  prototype.send = function (data): void {
    held.push(() => original.call(this, data));
  };
  try {
    return work();
  } finally {
    prototype.send = original;
    held.forEach(send => send());
  }
}
