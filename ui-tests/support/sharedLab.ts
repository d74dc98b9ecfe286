import type { BrowserContext, Request } from '@playwright/test';
import { rmSync } from 'node:fs';
import { openApp, SETTINGS_PLUGIN, type App } from './app';
import { VIEWPORT } from './browser';
import type { Jupyter } from './server';

/** One JupyterLab page that many tests use in turn, as loading one takes seconds. */
export class SharedLab {
  private app?: App;
  private navigated = false;
  private serverStarts = 0;
  private readonly kernelStarts = new Set<Request>();

  constructor(
    private readonly context: BrowserContext,
    private readonly jupyter: Jupyter
  ) {
    context.on('request', request => {
      if (
        request.method() !== 'GET' &&
        /api\/(sessions|kernels)/.test(request.url())
      )
        this.kernelStarts.add(request);
    });
  }

  async take(): Promise<App> {
    await this.jupyter.start();
    if (this.app && !this.isReusable(this.app)) {
      await this.discard(this.app);
    }
    if (!this.app) {
      this.app = await openApp(this.context, this.jupyter.pageUrl('lab'));
      this.navigated = false;
      this.serverStarts = this.jupyter.starts;
      this.app.page.once('domcontentloaded', () => (this.navigated = true));
    }
    return this.app;
  }

  /** Undoes what a test did to the page and to the server. */
  async reset(): Promise<void> {
    await this.context.setOffline(false);
    await this.context.unrouteAll({ behavior: 'ignoreErrors' });
    await this.jupyter.start();
    const others = this.context.pages().filter(page => page !== this.app?.page);
    await Promise.all(others.map(page => page.close()));
    if (this.app) {
      await (this.isReusable(this.app)
        ? resetPage(this.app)
        : this.discard(this.app));
    }
    // A kernel that is still starting would outlive the test, or fail the server's list.
    await Promise.allSettled(
      [...this.kernelStarts].map(request => request.response())
    );
    this.kernelStarts.clear();
    await this.shutDown('sessions', 'id');
    await this.shutDown('kernels', 'id');
    await this.shutDown('terminals', 'name');
    await this.app?.page.evaluate(async () => {
      const { sessions, kernels } = window.jupyterapp.serviceManager;
      await Promise.all([sessions.refreshRunning(), kernels.refreshRunning()]);
    });
  }

  private isReusable(app: App): boolean {
    return (
      !app.page.isClosed() &&
      !this.navigated &&
      this.serverStarts === this.jupyter.starts
    );
  }

  private async discard(app: App): Promise<void> {
    await app.page.close();
    this.app = undefined;
    const { JUPYTERLAB_SETTINGS_DIR, JUPYTERLAB_WORKSPACES_DIR } =
      this.jupyter.env;
    for (const folder of [JUPYTERLAB_SETTINGS_DIR, JUPYTERLAB_WORKSPACES_DIR]) {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  private async shutDown(kind: string, key: string): Promise<void> {
    const running: any[] = await this.jupyter.api('GET', `api/${kind}`);
    // One may end by itself between the two requests.
    await Promise.allSettled(
      running.map(item =>
        this.jupyter.api('DELETE', `api/${kind}/${item[key]}`)
      )
    );
  }
}

async function resetPage({ page }: App): Promise<void> {
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await page.setViewportSize(VIEWPORT);
  await page.evaluate(async provider => {
    const { shell, commands, pluginRegistry } = window.jupyterapp;
    // Each dismissed dialog makes way for the next one in the queue.
    for (let dialog; (dialog = document.querySelector('.jp-Dialog'));) {
      const escape = { key: 'Escape', keyCode: 27, bubbles: true };
      dialog.dispatchEvent(new KeyboardEvent('keydown', escape));
      dialog
        .querySelector<HTMLElement>('.jp-mod-reject, .jp-mod-accept')
        ?.click();
      await new Promise(resolve => setTimeout(resolve));
    }
    window.jupyterapp.contextMenu.menu.close();
    for (const widget of [...shell.widgets('main'), ...shell.widgets('down')]) {
      widget.dispose();
    }
    shell.collapseRight();
    getSelection()?.removeAllRanges();
    await commands.execute('filebrowser:go-to-path', { path: '/' });

    const registry = pluginRegistry._plugins.get(provider).service;
    for (const { id, data } of Object.values<any>(registry.plugins)) {
      if (Object.keys(data.user ?? {}).length > 0) {
        await registry.upload(id, '{}');
      }
    }
  }, SETTINGS_PLUGIN);
}
