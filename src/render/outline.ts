export function outline(
  cells: readonly {
    index: number;
    type: string;
    source: string;
    failed: boolean;
  }[],
  maxBytes: number
): string {
  return cells
    .filter(({ type, source }) => type === 'markdown' && source.startsWith('#'))
    .map(({ index, source }) => `${index}: ${source.split('\n')[0]}`)
    .join('\n')
    .slice(0, maxBytes / 3);
}
