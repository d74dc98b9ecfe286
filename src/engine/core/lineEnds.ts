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

/** The line end that JupyterLab takes a text file to have, and writes as it saves. */
export function lineEndOf(content: string): string {
  return ['\r\n', '\r'].find(end => content.includes(end)) ?? '\n';
}

/** A text file's content as JupyterLab loads it into a model. */
export function asLoaded(content: string): string {
  return content.replaceAll(lineEndOf(content), '\n');
}
