import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buildExtension } from './lib/extension';
import { openBrowser, takeBridgeFlag } from './lib/openBrowser';
import { CACHE, DEMO, ROOT, venvProgram } from './lib/project';
import { installPython, venvEnv } from './lib/python';
import { fail } from './lib/run';
import { freePort, serveUntilStopped, startService } from './lib/service';

const WORK = join(ROOT, 'work');

/** The folder to serve, and the page to open in it. */
function destination([folder, ...rest]: string[]): [string, string] {
  if (rest.length > 0 || folder?.startsWith('-')) {
    fail('Usage: npm start [-- [--bridge] [FOLDER]]');
  }
  if (folder) {
    // npm runs scripts in the checkout, wherever the user typed the command.
    const path = resolve(process.env.INIT_CWD ?? '.', folder);
    return statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? [path, 'lab']
      : fail(`${path} is not a folder.`);
  }
  if (!existsSync(WORK)) {
    cpSync(DEMO, WORK, { recursive: true });
  }
  const hasDemo = existsSync(join(WORK, 'welcome.ipynb'));
  return [WORK, hasDemo ? 'lab/tree/welcome.ipynb' : 'lab'];
}

function quoted(path: string): string {
  return path.includes(' ') ? `"${path}"` : path;
}

async function start(): Promise<void> {
  const [forBridge, args] = takeBridgeFlag(process.argv.slice(2));
  const [folder, page] = destination(args);
  installPython(['lab']);
  buildExtension();

  const port = await freePort(8888);
  const token = randomBytes(24).toString('hex');
  const origin = `http://127.0.0.1:${port}`;
  const starting = startService(
    [
      venvProgram('python'),
      '-m',
      'jupyterlab',
      '--no-browser',
      '--allow-root',
      '--log-level=ERROR',
      '--LabApp.log_level=ERROR',
      '--ServerApp.ip=127.0.0.1',
      `--ServerApp.port=${port}`,
      '--ServerApp.port_retries=0',
      `--ServerApp.root_dir=${folder}`
    ],
    `${origin}/api`,
    {
      cwd: ROOT,
      // Ctrl+C reaches a whole process group, and would cut Jupyter's shutdown short.
      detached: true,
      windowsHide: true,
      stdio: ['ignore', 'inherit', 'inherit'],
      env: {
        ...venvEnv(),
        JUPYTER_TOKEN: token,
        JUPYTERLAB_WORKSPACES_DIR: join(CACHE, 'workspaces')
      }
    }
  );
  const stopped = serveUntilStopped(starting, () => {
    console.log('\nShutting down Jupyter and its kernels.');
    // On Windows a signal would end it on the spot.
    return fetch(`${origin}/api/shutdown`, {
      method: 'POST',
      headers: { Authorization: `token ${token}` }
    });
  });
  await starting;

  const url = `${origin}/${page}?token=${token}`;
  console.log(`
JupyterLab is serving ${folder} at
    ${url}

To connect an agent, add a command to it as an MCP server (docs/clients.md).

Through the connector, which works with any browser:
    ${quoted(venvProgram('jupyter'))} webmcp

${await openBrowser(url, forBridge)}

Press Ctrl+C to stop.`);
  await stopped;
}

start().catch((error: Error) => fail(error.message));
