import type { App, Result } from './app';

/** Every page of `read_notebook`, from the first cell on. */
export async function readPages(
  app: App,
  notebookPath: string
): Promise<Result[]> {
  const pages: Result[] = [];
  for (let start = 0; start !== undefined; start = pages.at(-1)!.next) {
    pages.push(await app.ok('read_notebook', { notebookPath, start }));
  }
  return pages;
}

/** A cell's source and output from `offset` on, through every page of `read_cell`. */
async function readWholeCell(
  app: App,
  notebookPath: string,
  cellId: string,
  offset = 0
): Promise<{ source: string; output: string }> {
  const whole = { source: '', output: '' };
  for (let next: number | undefined = offset; next !== undefined;) {
    const page: Result = await app.ok('read_cell', {
      notebookPath,
      cellId,
      offset: next
    });
    whole.source += page.cell.source ?? '';
    whole.output += page.cell.output ?? '';
    next = page.nextOffset;
  }
  return whole;
}

/** Every cell's source, as paging gives it. */
export async function readSources(
  app: App,
  notebookPath: string
): Promise<string[]> {
  const sources: string[] = [];
  for (const cell of (await readPages(app, notebookPath)).flatMap(
    page => page.cells
  )) {
    const rest =
      cell.nextOffset &&
      (await readWholeCell(app, notebookPath, cell.id, cell.nextOffset));
    sources.push(cell.source + (rest?.source ?? ''));
  }
  return sources;
}

export function displayOutput(data: object): object {
  return { output_type: 'display_data', data, metadata: {} };
}
