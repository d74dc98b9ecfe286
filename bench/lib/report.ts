/** Prints a Markdown table, ready for docs/performance.md. */
export function printTable(title: string, [head, ...rows]: string[][]): void {
  const widths = head.map((_, column) =>
    Math.max(3, ...[head, ...rows].map(row => row[column].length))
  );
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  const rule = widths.map(width => '-'.repeat(width));
  console.log(
    `\n### ${title}\n\n${[head, rule, ...rows].map(line).join('\n')}`
  );
}

/** Progress goes to stderr, so that stdout is the report alone. */
export function progress(message: string): void {
  console.error(message);
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

/** A ratio, marked if it is above its target. */
export function ratio(value: number, target = Infinity): string {
  const text = value.toFixed(2);
  return value > target ? `**${text}**` : text;
}
