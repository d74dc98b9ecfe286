import { expect } from '@playwright/test';
import type { App } from './app';
import type { Files } from './files';

/** What `print(i)` gives for each number from `from` up to `to`. */
export function numbers(to: number, from = 0): string {
  return Array.from({ length: to - from }, (_, i) => `${from + i}\n`).join('');
}

/** What each cell of the stored `a.ipynb` has printed. Nothing while it is being saved. */
export function storedText(files: Files): string[] | undefined {
  return files
    .peekNotebook('a.ipynb')
    ?.cells.map((cell: { outputs: { text: string }[] }) =>
      cell.outputs.map(({ text }) => text).join('')
    );
}

/** What each cell on show has printed. */
export function shownText({ page }: App): Promise<string[]> {
  return page
    .locator('.jp-NotebookPanel:visible .jp-CodeCell .jp-OutputArea')
    .allTextContents();
}

/** Opens a notebook in a tab of its own, and waits until the agent's engine knows of it. */
export async function openInTab(
  agent: App,
  open: () => Promise<App>
): Promise<App> {
  const tab = await open();
  await tab.page.locator('.jp-CodeCell').first().waitFor();
  await expect
    .poll(async () => (await agent.ok('get_context')).documents)
    .toHaveLength(1);
  return tab;
}
