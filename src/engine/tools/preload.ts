/**
 * Fetches the code that results need. It is left out of the page's start, but
 * must be here before the server goes away: an open notebook can still be read.
 */
export function preloadResultCode(): void {
  void Promise.allSettled([
    import('../../hosts/page/bridge/showCell'),
    import('../render/outputs'),
    import('../results/cellPages'),
    import('../results/notebookPages'),
    import('../results/runReport')
  ]);
}
