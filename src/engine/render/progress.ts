const TQDM = /^(.{0,100}?) {0,3}(\d{1,3})%\|[^|]*\| ?[\d.]+\w?\/([\d.]+\w?) \[/;

/**
 * Drops the states of a progress bar that a later one replaced. A terminal
 * would have overwritten them, but Jupyter stores a bar that shares the screen,
 * with another bar or with prints, as many separate lines.
 */
export function withoutStaleProgress(text: string): string {
  if (!text.includes('%|')) {
    return text;
  }
  const later = new Set<string>();
  const isCurrent = (line: string): boolean => {
    const [, label, percent, total] = TQDM.exec(line) ?? [];
    if (total === undefined) {
      return true;
    }
    const bar = `${label.trim()}/${total}`;
    const replaced = later.has(bar) && percent !== '100';
    later.add(bar);
    return !replaced;
  };
  return text.split('\n').reverse().filter(isCurrent).reverse().join('\n');
}
