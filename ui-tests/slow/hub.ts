import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext } from '@playwright/test';
import { CACHE, venvProgram } from '../../scripts/lib/project';
import { installPython } from '../../scripts/lib/python';
import { run } from '../../scripts/lib/run';
import {
  App,
  Files,
  freePort,
  isolatedEnv,
  startService,
  temporaryFolder
} from '../support';

const VENV = join(CACHE, 'hub');
const PROXY = 'configurable-http-proxy@5.3.0';

export interface Hub {
  /** Signs in and opens JupyterLab on a server: `alice`, or `alice/second`. */
  open(context: BrowserContext, server: string): Promise<App>;
  files(server: string): Files;
  stopServer(server: string): Promise<void>;
  dispose(): Promise<void>;
}

/** A real JupyterHub on loopback, under the prefix /jupyter/. */
export async function startHub(): Promise<Hub> {
  installPython(['lab', 'hub'], VENV);
  run('npm', ['install', '--silent', `--prefix=${VENV}`, PROXY]);
  const home = temporaryFolder();
  const secret = randomBytes(24).toString('hex');
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/jupyter/`;
  const service = await startService(
    [
      venvProgram('jupyterhub', VENV),
      `--config=${join(__dirname, 'hub_config.py')}`
    ],
    `${url}hub/api/`,
    {
      cwd: home,
      env: {
        ...isolatedEnv(home, VENV),
        HUB_URL: url,
        HUB_API_PORT: String(await freePort()),
        HUB_PROXY: join(VENV, 'node_modules/.bin/configurable-http-proxy'),
        HUB_PROXY_PORT: String(await freePort()),
        HUB_SECRET: secret
      }
    }
  );
  return {
    async open(context, server) {
      const app = new App(await context.newPage());
      await app.page.goto(`${url}hub/spawn/${server}`);
      if (app.page.url().includes('/login')) {
        await app.page.locator('[name=username]').fill(server.split('/')[0]);
        await app.page.locator('[name=password]').fill(secret);
        await app.page.locator('[type=submit]').click();
      }
      await app.page.waitForURL(`${url}user/${server}/lab**`, {
        timeout: 60_000
      });
      await app.ready();
      return app;
    },
    files: server => new Files(join(home, 'roots', server.replace('/', '-'))),
    async stopServer(user) {
      await fetch(`${url}hub/api/users/${user}/server`, {
        method: 'DELETE',
        headers: { Authorization: `token ${secret}` }
      });
    },
    async dispose() {
      await service.stop();
      rmSync(home, { recursive: true, force: true });
    }
  };
}
