import { expect, type BrowserContext, type Page } from '@playwright/test';
import { PLUGIN_ID } from './server';

declare global {
  interface Window {
    jupyterapp: any;
  }
}

/** What a tool returned. */
export type Result = Record<string, any>;

export const SETTINGS_PLUGIN = '@jupyterlab/apputils-extension:settings';

export interface OpenOptions {
  /** Set to false for a page where no tool is going to register. */
  waitForTools?: boolean;
}

export interface Agent {
  call(tool: string, args: object): Promise<Result>;
}

/** Follows a pending result to the final one. */
export async function settle(
  agent: Agent,
  first: Result | Promise<Result>
): Promise<Result> {
  let result = await first;
  while (result.status === 'pending') {
    const { pendingId } = result;
    result = await agent.call('wait_for_result', { pendingId });
  }
  return result;
}

/**
 * Starts a run, and follows it until `reached` holds, by default until the kernel
 * has begun it. The `output` of the result is all that there has been.
 */
export async function startRun(
  agent: Agent,
  tool: string,
  args: object,
  reached = (result: Result): unknown => result.message === 'Running.'
): Promise<Result> {
  const timeout = 0.1;
  let result = await agent.call(tool, { ...args, timeout });
  while (result.status === 'pending' && !reached(result)) {
    const { pendingId, output = '' } = result;
    result = await agent.call('wait_for_result', { pendingId, timeout });
    result.output = output + (result.output ?? '');
  }
  expect(result).toMatchObject({ status: 'pending', tool });
  return result;
}

export const hasPrinted = (result: Result): unknown => result.output;

/** A Jupyter page, as an agent (`call`) and as its user (`open`, `page`) see it. */
export class App {
  constructor(readonly page: Page) {}

  /** Waits until the application has restored its layout and offers its tools. */
  async ready({ waitForTools = true }: OpenOptions = {}): Promise<void> {
    // This outlasts the redirect that a second tab makes to a workspace of its own.
    await this.page.waitForFunction(
      () => window.jupyterapp?.restored.then(() => true),
      null,
      { polling: 50, timeout: 60_000 }
    );
    const expectsTools = await this.page.evaluate(id => {
      const native = String((document as any).modelContext?.registerTool);
      return window.jupyterapp.hasPlugin(id) && native.includes('native code');
    }, PLUGIN_ID);
    if (waitForTools && expectsTools) {
      await expect
        .poll(() => this.tools(), { intervals: [50], timeout: 20_000 })
        .not.toEqual([]);
    }
    await this.page.locator('#jupyterlab-splash').waitFor({ state: 'hidden' });
  }

  async reload(options?: OpenOptions): Promise<void> {
    await this.page.reload();
    await this.ready(options);
  }

  /** The registered tools, as the browser reports them. */
  tools(): ReturnType<Page['webmcp']['tools']> {
    return this.page.webmcp.tools();
  }

  async toolNames(): Promise<string[]> {
    return (await this.tools()).map(tool => tool.name);
  }

  /** Calls a tool through the browser's own WebMCP. */
  async call(tool: string, args: object = {}): Promise<Result> {
    const result = await this.page.webmcp.callTool(tool, args, { timeout: 0 });
    return typeof result === 'string' ? JSON.parse(result) : result;
  }

  /** Calls a tool, and fails unless it succeeds. */
  async ok(tool: string, args: object = {}): Promise<Result> {
    const result = await this.call(tool, args);
    if (result.success !== true) {
      throw new Error(`${tool} did not succeed: ${JSON.stringify(result)}`);
    }
    return result;
  }

  settle(first: Result | Promise<Result>): Promise<Result> {
    return settle(this, first);
  }

  /** Opens a document as its user would, and waits for it and for its kernel. */
  async open(path: string, { kernel = true } = {}): Promise<void> {
    await this.page.evaluate(
      async ({ path, kernel }) => {
        const widget = await window.jupyterapp.commands.execute(
          'docmanager:open',
          {
            path,
            ...(!kernel && {
              kernelPreference: { shouldStart: false, canStart: true }
            })
          }
        );
        await widget.context.ready;
        await widget.revealed;
        if (kernel && widget.sessionContext) {
          await widget.sessionContext.ready;
          await widget.sessionContext.session?.kernel?.info;
        }
      },
      { path, kernel }
    );
  }

  /** Runs a Jupyter command, and returns its result if that is plain data. */
  command(id: string, args: object = {}): Promise<any> {
    return this.page.evaluate(
      async ({ id, args }) => {
        const result = await window.jupyterapp.commands.execute(id, args);
        try {
          return JSON.parse(JSON.stringify(result));
        } catch {
          return undefined;
        }
      },
      { id, args }
    );
  }

  /** Replaces the user's settings of a plugin, as the settings editor does. */
  async setSettings(values: object, plugin = PLUGIN_ID): Promise<void> {
    await this.page.evaluate(
      async ({ provider, plugin, raw }) => {
        const { service } =
          window.jupyterapp.pluginRegistry._plugins.get(provider);
        await (await service.load(plugin)).save(raw);
      },
      { provider: SETTINGS_PLUGIN, plugin, raw: JSON.stringify(values) }
    );
  }

  /** The text of each dialog on the screen. */
  dialogs(): Promise<string[]> {
    return this.page.locator('.jp-Dialog-content').allInnerTexts();
  }
}

/** Opens a Jupyter page in a new tab. */
export async function openApp(
  context: BrowserContext,
  url: string,
  options?: OpenOptions
): Promise<App> {
  const app = new App(await context.newPage());
  // Leave the page when asked to, whatever is unsaved in it.
  app.page.on('dialog', dialog => void dialog.accept().catch(() => {}));
  await app.page.goto(url);
  await app.ready(options);
  return app;
}
