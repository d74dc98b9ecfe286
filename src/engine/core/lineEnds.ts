/** `text` as an editor shows it: CRLF and a lone CR are `\n`. */
export function plainLines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** `text` at the length that it has in an editor. A lone CR stays. */
export function withoutCrlf(text: string): string {
  return text.replace(/\r+\n?/g, run =>
    run.endsWith('\n') ? plainLines(run) : run
  );
}
