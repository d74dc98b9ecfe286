import { test as base, type BrowserContext } from '@playwright/test';
import { openApp, type App, type OpenOptions } from './app';
import { newContext } from './browser';
import { Files } from './files';
import { startJupyter, type Jupyter, type JupyterOptions } from './server';
import { SharedLab } from './sharedLab';

interface TestFixtures {
  /** A new folder under the root of `jupyter`. */
  files: Files;
  /** The JupyterLab page of `jupyter`, with nothing open. */
  lab: App;
  /** Starts another server, which ends with the test. */
  startJupyter: (options?: JupyterOptions) => Promise<Jupyter>;
  /** Opens a tab in the browser context of `lab`, which closes with the test. */
  openApp: (url: string, options?: OpenOptions) => Promise<App>;
}

interface WorkerFixtures {
  /** With `test.use({ keeper: false })`, a file's servers leave the engine to a page. */
  keeper: boolean;
  jupyter: Jupyter;
  sharedContext: BrowserContext;
  sharedLab: SharedLab;
}

const SLOW_START = { timeout: 120_000 };
let folders = 0;

export const test = base.extend<TestFixtures, WorkerFixtures>({
  keeper: [true, { scope: 'worker', option: true }],

  jupyter: [
    async ({ keeper }, use) => {
      const jupyter = await startJupyter({ keeper });
      await use(jupyter);
      await jupyter.dispose();
    },
    { scope: 'worker', ...SLOW_START }
  ],

  sharedContext: [
    async ({ browser }, use) => {
      const context = await newContext(browser);
      await use(context);
      await context.close();
    },
    { scope: 'worker' }
  ],

  sharedLab: [
    ({ sharedContext, jupyter }, use) =>
      use(new SharedLab(sharedContext, jupyter)),
    { scope: 'worker' }
  ],

  files: ({ jupyter }, use) => use(new Files(jupyter.root, `t${++folders}`)),

  lab: [
    async ({ sharedLab }, use, testInfo) => {
      await use(await sharedLab.take());
      // After a failure Playwright starts a new worker, with a new page.
      if (testInfo.status !== 'timedOut' && testInfo.errors.length === 0) {
        await sharedLab.reset();
      }
    },
    SLOW_START
  ],

  startJupyter: async ({ keeper }, use) => {
    const servers: Jupyter[] = [];
    await use(async options => {
      const server = await startJupyter({ keeper, ...options });
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map(server => server.dispose()));
  },

  openApp: async ({ sharedContext }, use) => {
    const apps: App[] = [];
    await use(async (url, options) => {
      const app = await openApp(sharedContext, url, options);
      apps.push(app);
      return app;
    });
    await Promise.all(apps.map(app => app.page.close()));
  }
});
