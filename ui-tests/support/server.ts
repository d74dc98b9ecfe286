import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { VENV, venvProgram } from '../../scripts/lib/project';
import { venvEnv } from '../../scripts/lib/python';
import { Files } from './files';
import {
  freePort,
  startService,
  type Service
} from '../../scripts/lib/service';

export const PLUGIN_ID = 'jupyter-webmcp:plugin';

type PluginId = `${string}:${string}`;

export interface JupyterOptions {
  app?: 'lab' | 'notebook';
  /** The content of overrides.json; a string is written as it is. */
  overrides?: Record<PluginId, object> | string;
  /** The user's settings files; a string is written as it is. */
  userSettings?: Record<PluginId, object | string>;
  /** With false, the engine runs in a page. */
  keeper?: boolean;
  args?: string[];
  env?: Record<string, string>;
  /** A URL prefix, such as `/user/a/`. */
  baseUrl?: string;
  /** Another virtual environment than the checkout's. */
  venv?: string;
}

export const NO_NEWS = {
  '@jupyterlab/apputils-extension:notification': {
    checkForUpdates: false,
    fetchNews: 'false'
  }
};

const BASH_KERNEL = {
  argv: [venvProgram('python'), '-m', 'bash_kernel', '-f', '{connection_file}'],
  display_name: 'Bash',
  language: 'bash',
  env: { PS1: '$' }
};

export function temporaryFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), 'jupyter-webmcp-')));
}

/** An environment in which Jupyter keeps all of its state under `home`. */
export function isolatedEnv(home: string, venv = VENV): Record<string, string> {
  return {
    ...venvEnv(venv),
    IPYTHONDIR: join(home, 'ipython'),
    JUPYTER_CONFIG_DIR: join(home, 'config'),
    JUPYTER_DATA_DIR: join(home, 'data'),
    JUPYTER_RUNTIME_DIR: join(home, 'runtime'),
    JUPYTERLAB_SETTINGS_DIR: join(home, 'user-settings'),
    JUPYTERLAB_WORKSPACES_DIR: join(home, 'workspaces'),
    XDG_DATA_HOME: join(home, 'xdg')
  };
}

/** A real Jupyter server on loopback, with folders of its own. */
export class Jupyter {
  /** The base URL, with a final slash and no token. */
  readonly url: string;
  readonly token = randomBytes(24).toString('hex');
  readonly home = temporaryFolder();
  readonly root = join(this.home, 'root');
  /** The files at the root. */
  readonly files = new Files(this.root);
  /** Give this to a process that must find the server, such as `jupyter webmcp`. */
  readonly env: Record<string, string>;
  /** How many times the server has started. */
  starts = 0;
  private service?: Service;

  constructor(
    readonly port: number,
    private readonly options: JupyterOptions
  ) {
    this.url = `http://127.0.0.1:${port}${options.baseUrl ?? '/'}`;
    this.env = { ...isolatedEnv(this.home, options.venv), ...options.env };
    mkdirSync(this.root, { recursive: true });
    const home = new Files(this.home);
    home.write(
      'settings/overrides.json',
      typeof options.overrides === 'string'
        ? options.overrides
        : JSON.stringify({ ...NO_NEWS, ...options.overrides })
    );
    home.write('data/kernels/bash/kernel.json', JSON.stringify(BASH_KERNEL));
    for (const [id, values] of Object.entries(options.userSettings ?? {})) {
      home.write(
        `user-settings/${id.replace(':', '/')}.jupyterlab-settings`,
        typeof values === 'string' ? values : JSON.stringify(values)
      );
    }
  }

  /** A page's URL with the token: `pageUrl('tree')`, `pageUrl('lab?reset')`. */
  pageUrl(path = this.options.app === 'notebook' ? 'tree' : 'lab'): string {
    const separator = path.includes('?') ? '&' : '?';
    return `${this.url}${path}${separator}token=${this.token}`;
  }

  /** Calls the REST API, as in `api('GET', 'api/kernels')`. Throws on an HTTP error. */
  async api(method: string, path: string, body?: unknown): Promise<any> {
    const response = await fetch(this.url + path.replace(/^\//, ''), {
      method,
      headers: { Authorization: `token ${this.token}` },
      body: JSON.stringify(body)
    });
    const text = await response.text();
    if (!response.ok) {
      throw new Error(`${method} ${path}: ${response.status} ${text}`);
    }
    return text ? JSON.parse(text) : undefined;
  }

  log(): string {
    return this.service?.log() ?? '';
  }

  async start(): Promise<void> {
    if (!this.service) {
      this.service = await startService(this.command(), `${this.url}api`, {
        cwd: this.root,
        env: this.env
      });
      this.starts++;
    }
  }

  async stop(): Promise<void> {
    await this.service?.stop();
    this.service = undefined;
  }

  /** Stops the server and deletes its folders. */
  async dispose(): Promise<void> {
    await this.stop();
    rmSync(this.home, { recursive: true, force: true });
  }

  private command(): string[] {
    const { app = 'lab', args = [], baseUrl = '/', venv } = this.options;
    return [
      venvProgram('python', venv),
      '-m',
      app === 'lab' ? 'jupyterlab' : 'notebook',
      '--no-browser',
      '--allow-root',
      '--ServerApp.ip=127.0.0.1',
      `--ServerApp.port=${this.port}`,
      '--ServerApp.port_retries=0',
      `--ServerApp.base_url=${baseUrl}`,
      `--ServerApp.root_dir=${this.root}`,
      `--IdentityProvider.token=${this.token}`,
      '--LanguageServerManager.autodetect=False',
      '--LabApp.news_url=None',
      '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
      '--LabApp.extension_manager=readonly',
      ...['LabApp', 'JupyterNotebookApp'].flatMap(name => [
        `--${name}.expose_app_in_browser=True`,
        `--${name}.app_settings_dir=${join(this.home, 'settings')}`
      ]),
      ...(this.options.keeper === false ? ['--WebMCPApp.keeper=False'] : []),
      ...args
    ];
  }
}

/** Starts a server. The caller must `dispose()` it. */
export async function startJupyter(
  options: JupyterOptions = {}
): Promise<Jupyter> {
  const jupyter = new Jupyter(await freePort(), options);
  await jupyter.start();
  return jupyter;
}
