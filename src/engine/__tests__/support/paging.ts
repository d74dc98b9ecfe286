import type { Agent, Result } from './world';

/** Every page of a tool that pages by `offset`. */
export async function pagesOf(
  agent: Agent,
  tool: string,
  args: object,
  offset?: number
): Promise<Result[]> {
  const pages: Result[] = [];
  do {
    pages.push(await agent.ok(tool, { ...args, offset }));
    offset = pages.at(-1)!.nextOffset;
  } while (offset !== undefined);
  return pages;
}

/** Every page of `read_notebook`, from the first cell on. */
export async function notebookPages(
  agent: Agent,
  args: object
): Promise<Result[]> {
  const pages: Result[] = [];
  for (let start = 0; start !== undefined; start = pages.at(-1)!.next) {
    pages.push(await agent.ok('read_notebook', { ...args, start }));
  }
  return pages;
}
