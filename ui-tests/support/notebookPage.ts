import type { Locator } from '@playwright/test';
import type { App, Result } from './app';

/** A notebook that is open in a page, as its user sees and handles it. */
export class NotebookPage {
  constructor(
    private readonly app: App,
    readonly path: string
  ) {}

  /** Calls `read` in the page with the notebook's panel. */
  async evaluate<T, Arg = undefined>(
    read: (panel: any, arg: Arg) => T,
    arg?: Arg
  ): Promise<Awaited<T>> {
    const panel = await this.app.page.evaluateHandle(
      path =>
        [...window.jupyterapp.shell.widgets('main')].find(
          (widget: any) => widget.context?.path === path
        ),
      this.path
    );
    try {
      return await panel.evaluate(read as any, arg);
    } finally {
      await panel.dispose();
    }
  }

  sources(): Promise<string[]> {
    return this.evaluate(panel =>
      panel.model.sharedModel.cells.map((cell: any) => cell.source)
    );
  }

  /** A cell of the notebook in front. */
  cell(index: number): Locator {
    return this.app.page.locator(
      `.jp-Notebook:visible .jp-Cell[data-windowed-list-index="${index}"]`
    );
  }

  /** Clicks into a cell and types at its end. */
  async type(index: number, text: string): Promise<void> {
    await this.cell(index).locator('.cm-content').click();
    await this.app.page.keyboard.press('Control+End');
    await this.app.page.keyboard.type(text);
  }

  /** Types in a cell and leaves it, so that the user is no longer typing there. */
  async edit(index: number, text: string): Promise<void> {
    await this.type(index, text);
    await this.app.page.keyboard.press('Escape');
    await this.app.page
      .locator('.jp-Notebook.jp-mod-commandMode:visible')
      .waitFor();
  }

  /** Where the user is. */
  place(): Promise<object> {
    return this.evaluate(({ content }) => ({
      cell: content.activeCell.model.id,
      mode: content.mode,
      cursor: content.activeCell.editor.getCursorPosition(),
      focused: content.activeCell.editor.hasFocus()
    }));
  }

  save(): Promise<void> {
    return this.evaluate(panel => panel.context.save());
  }
}

export async function openNotebook(
  app: App,
  path: string,
  { kernel = false } = {}
): Promise<NotebookPage> {
  await app.open(path, { kernel });
  return new NotebookPage(app, path);
}

export function sourcesOf(notebook: Result): string[] {
  return notebook.cells.map((cell: Result) => cell.source);
}

export function streamOutput(text: string): object {
  return { output_type: 'stream', name: 'stdout', text };
}

/** Python that waits until a file of this name exists beside the notebook. */
export function waitForFile(name: string): string {
  return `import os, time\nwhile not os.path.exists(${JSON.stringify(name)}): time.sleep(0.02)`;
}
