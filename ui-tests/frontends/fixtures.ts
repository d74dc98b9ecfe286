import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, DEMO } from '../../scripts/lib/project';
import { installPython } from '../../scripts/lib/python';
import {
  test as base,
  openApp,
  startJupyter,
  withJoinedText,
  type App
} from '../support';
import { startLite, type Site } from '../support/lite';
import { FRONTENDS, type Frontend, type FrontendOption } from './frontends';

interface WorkerFixtures extends FrontendOption {
  /** The JupyterLite test site. */
  lite: Site;
  /** The project's frontend, with the demo's files. Its tests share the page. */
  app: App;
}

const SLOW_START = { scope: 'worker', timeout: 300_000 } as const;

async function startHost({ app, oldest }: Frontend): Promise<Site> {
  if (app === 'JupyterLite') {
    return startLite();
  }
  const venv = oldest ? join(CACHE, 'oldest') : undefined;
  if (venv) {
    installPython(['oldest'], venv);
  }
  const server = await startJupyter({
    venv,
    app: app === 'JupyterLab' ? 'lab' : 'notebook'
  });
  cpSync(DEMO, server.root, { recursive: true });
  return server;
}

export const test = base.extend<object, WorkerFixtures>({
  frontend: [FRONTENDS[0], { scope: 'worker', option: true }],

  lite: [
    async ({}, use) => {
      const site = await startLite();
      await use(site);
      await site.dispose();
    },
    SLOW_START
  ],

  app: [
    async ({ frontend, sharedContext }, use) => {
      const host = await startHost(frontend);
      const app = await openApp(sharedContext, host.pageUrl(frontend.page));
      await use(app);
      await app.page.close();
      await host.dispose();
    },
    SLOW_START
  ]
});

/** A file's content in storage, which in JupyterLite only the page can reach. */
export async function stored(app: App, path: string): Promise<any> {
  const { type, content } = await app.page.evaluate(
    path =>
      window.jupyterapp.serviceManager.contents.get(path, { content: true }),
    path
  );
  return type === 'notebook' ? withJoinedText(content) : content;
}

/** Calls a tool, waits for its final result, and fails unless that is a success. */
export async function done(app: App, tool: string, args: object): Promise<any> {
  const result = await app.settle(app.call(tool, args));
  base.expect(result, JSON.stringify(result)).toMatchObject({ success: true });
  return result;
}
