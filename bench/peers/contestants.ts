import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Browser } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { CACHE, venvProgram } from '../../scripts/lib/project';
import { python } from '../../scripts/lib/python';
import { Agent } from '../../ui-tests/support/agent';
import {
  Files,
  newContext,
  openApp,
  startJupyter,
  type App,
  type Jupyter
} from '../../ui-tests/support/plain';
import { mcpClient, webMcpClient, type Client } from '../lib/client';
import type { Cleanup } from '../lib/cleanup';
import { progress } from '../lib/report';
import { jupyterliteWebmcp } from './playbooks/jupyterliteWebmcp';
import { jupyterMcpServer } from './playbooks/jupyterMcpServer';
import { jupyterWebmcp } from './playbooks/jupyterWebmcp';
import { ours } from './playbooks/ours';
import type { Playbook } from './tasks';

export interface Product {
  name: string;
  protocol: 'WebMCP' | 'MCP';
  playbook: Playbook;
  /** A peer's pip requirement. */
  requirement?: string;
  /** The target for our calls and tokens as a share of a peer's. */
  share?: number;
}

export interface Contestant extends Product {
  jupyter: Jupyter;
  app: App;
  client: Client;
  /** The notebook that its page shows. */
  shown?: { path: string; notebook: object };
}

export const PRODUCTS: Product[] = [
  { name: 'ours, WebMCP', protocol: 'WebMCP', playbook: ours },
  {
    name: 'jupyter-webmcp',
    protocol: 'WebMCP',
    playbook: jupyterWebmcp,
    requirement: 'jupyter-webmcp==0.1.0',
    share: 1 / 3
  },
  {
    name: 'jupyterlite-webmcp',
    protocol: 'WebMCP',
    playbook: jupyterliteWebmcp,
    requirement: 'jupyterlite-webmcp==0.1.1'
  },
  { name: 'ours, connector', protocol: 'MCP', playbook: ours },
  {
    name: 'jupyter-mcp-server',
    protocol: 'MCP',
    playbook: jupyterMcpServer,
    requirement: 'jupyter-mcp-server[jupyterlab]==2.2.4'
  }
];

const PEERS = join(CACHE, 'peers');

/** Starts a product on a server and a page of its own. */
export async function start(
  product: Product,
  browser: Browser,
  cleanup: Cleanup
): Promise<Contestant> {
  const jupyter = await startJupyter({
    venv: install(product),
    env: { JUPYTER_PATH: sharedKernel(), OTEL_SDK_DISABLED: 'true' }
  });
  cleanup(() => jupyter.dispose());
  const app = await openApp(await newContext(browser), jupyter.pageUrl());
  const contestant = { ...product, jupyter, app };
  if (product.protocol === 'WebMCP') {
    return { ...contestant, client: webMcpClient(app) };
  }
  const agent = new Agent();
  cleanup(() => agent.client.close());
  if (product.requirement) {
    // Its endpoint in the server is several times as fast as its stdio command.
    await agent.client.connect(
      new StreamableHTTPClientTransport(new URL('mcp', jupyter.url), {
        requestInit: { headers: { Authorization: `Bearer ${jupyter.token}` } }
      })
    );
  } else {
    await agent.overStdio(jupyter);
  }
  await agent.toolNames();
  return { ...contestant, client: mcpClient(agent.client) };
}

/** A peer's own environment, with the JupyterLab that ours has. */
function install({ name, requirement }: Product): string | undefined {
  if (!requirement) {
    return undefined;
  }
  const venv = join(PEERS, name);
  const wanted = [requirement, `jupyterlab==${installedVersion('jupyterlab')}`];
  const stamp = join(venv, `.installed ${wanted.join(' ')}`);
  if (!existsSync(stamp)) {
    progress(`Installing ${requirement}`);
    python(['-m', 'venv', venv]);
    execFileSync(venvProgram('pip', venv), ['install', '-q', ...wanted]);
    writeFileSync(stamp, '');
  }
  return venv;
}

function installedVersion(name: string): string {
  const code = `from importlib.metadata import version; print(version("${name}"))`;
  return execFileSync(venvProgram('python'), ['-c', code]).toString().trim();
}

/** Every server starts kernels from this checkout's environment. */
function sharedKernel(): string {
  const spec = {
    argv: [venvProgram('python'), '-m', 'ipykernel', '-f', '{connection_file}'],
    display_name: 'Python 3',
    language: 'python'
  };
  const folder = new Files(PEERS, 'jupyter');
  folder.write('kernels/python3/kernel.json', JSON.stringify(spec));
  return folder.hostPath();
}
