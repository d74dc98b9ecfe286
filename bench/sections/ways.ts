import { chromium, type BrowserContext } from '@playwright/test';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/project';
import { Agent } from '../../ui-tests/support/agent';
import {
  DevToolsBridge,
  PlaywrightBridge,
  type Bridge
} from '../../ui-tests/support/bridges';
import { startLite } from '../../ui-tests/support/lite';
import {
  freePort,
  launchBrowser,
  launchOptions,
  newContext,
  openApp,
  startJupyter,
  VIEWPORT,
  type App
} from '../../ui-tests/support/plain';
import { withCleanup, type Cleanup } from '../lib/cleanup';
import { mcpClient, webMcpClient } from '../lib/client';
import { inputOfCells } from '../lib/inputs';
import { startLab, type Lab } from '../lib/lab';
import {
  cellFor,
  measureTools,
  wayInto,
  type Costs,
  type Way
} from '../lib/measureTools';
import type { Options } from '../lib/options';
import { printTable, progress, whole } from '../lib/report';
import { TOOL_CASES } from '../lib/toolCases';
import { SIZES } from './tools';

const WAYS: Record<string, (cleanup: Cleanup) => Promise<Way>> = {
  async JupyterLab(cleanup) {
    const lab = await startLab(cleanup);
    return wayInto(lab, webMcpClient(lab.app));
  },
  'Notebook 7': cleanup => notebook7(cleanup, tab => tab),
  'Across tabs': cleanup => notebook7(cleanup, (_, tree) => tree),
  JupyterLite: lite,
  'Playwright MCP': cleanup =>
    bridged(cleanup, new PlaywrightBridge(), (endpoint, { jupyter }) => [
      'playwright-mcp',
      `--cdp-endpoint=${endpoint}`,
      '--timeout-settle=0',
      `--output-dir=${join(jupyter.home, 'bridge')}`
    ]),
  'DevTools MCP': cleanup =>
    bridged(cleanup, new DevToolsBridge(), endpoint => [
      'chrome-devtools-mcp',
      `--browserUrl=${endpoint}`,
      '--categoryExperimentalWebmcp',
      '--no-usage-statistics',
      '--no-performance-crux'
    ]),
  'Connector, stdio': cleanup =>
    connected(cleanup, (agent, { jupyter }) => agent.overStdio(jupyter)),
  'Connector, HTTP': cleanup =>
    connected(cleanup, (agent, { jupyter }) =>
      agent.overHttp(jupyter.url, jupyter.token)
    )
};

/** Each tool on an open notebook, through each way in. */
export async function ways({ only, rounds, seed }: Options): Promise<void> {
  const names = Object.keys(WAYS).filter(name => only.test(name));
  const columns: Costs[][] = [];
  for (const name of names) {
    progress(name);
    const sizes: Costs[] = [];
    await withCleanup(async cleanup => {
      const way = await WAYS[name](cleanup);
      for (const size of SIZES) {
        const input = inputOfCells(size, seed);
        const plan = { cases: TOOL_CASES, input, open: true, rounds };
        sizes.push(await measureTools(way, plan));
      }
    }).catch(error => console.log(`${name} failed: ${error}`));
    columns.push(sizes);
  }
  const times = (label: string, sizes: Costs[]): string[] =>
    sizes.map(costs => cellFor(costs.get(label), ({ ms }) => whole(ms)));
  printTable(`Each way in: ms for ${SIZES.join(' / ')} cells`, [
    ['Tool', ...names],
    ...TOOL_CASES.map(({ label }) => [
      label,
      ...columns.map(sizes => times(label, sizes).join(' / '))
    ])
  ]);
}

async function newBrowser(cleanup: Cleanup): Promise<BrowserContext> {
  const browser = await launchBrowser();
  cleanup(() => browser.close());
  return newContext(browser);
}

/** The notebook has a tab of its own, and `caller` picks the tab that is called. */
async function notebook7(
  cleanup: Cleanup,
  caller: (tab: App, tree: App) => App
): Promise<Way> {
  const jupyter = await startJupyter({ app: 'notebook' });
  cleanup(() => jupyter.dispose());
  const context = await newBrowser(cleanup);
  const tree = await openApp(context, jupyter.pageUrl());
  return {
    ...wayInto({ jupyter, app: tree }, webMcpClient(tree)),
    async openInTab(path) {
      const app = await openApp(context, jupyter.pageUrl(`notebooks/${path}`));
      return { app, client: webMcpClient(caller(app, tree)) };
    }
  };
}

async function lite(cleanup: Cleanup): Promise<Way> {
  const site = await startLite();
  cleanup(() => site.dispose());
  const app = await openApp(
    await newBrowser(cleanup),
    site.pageUrl('lab/index.html')
  );
  const write: Way['write'] = (path, content) =>
    app.page.evaluate(
      async ({ path, content }) => {
        const metadata = {
          kernelspec: { name: 'python', display_name: 'Python' }
        };
        const { contents } = window.jupyterapp.serviceManager;
        await contents.save(path.split('/')[0], { type: 'directory' });
        await contents.save(
          path,
          typeof content === 'string'
            ? { type: 'file', format: 'text', content }
            : {
                type: 'notebook',
                format: 'json',
                content: { ...content, metadata }
              }
        );
      },
      { path, content }
    );
  return { app, client: webMcpClient(app), write };
}

/** A bridge attached to the debugging port of the user's browser. */
async function bridged(
  cleanup: Cleanup,
  bridge: Bridge,
  commandLine: (endpoint: string, lab: Lab) => string[]
): Promise<Way> {
  const jupyter = await startJupyter();
  cleanup(() => jupyter.dispose());
  const port = await freePort();
  const { args = [], executablePath } = launchOptions();
  const context = await chromium.launchPersistentContext('', {
    executablePath,
    args: [...args, `--remote-debugging-port=${port}`],
    viewport: VIEWPORT
  });
  cleanup(() => context.close());
  const [blank] = context.pages();
  const lab = { jupyter, app: await openApp(context, jupyter.pageUrl()) };
  await blank.close();
  const [program, ...options] = commandLine(`http://127.0.0.1:${port}`, lab);
  const command = join(ROOT, 'node_modules/.bin', program);
  await bridge.connect({ command, args: options });
  cleanup(() => bridge.close());
  await bridge.waitForTools();
  return wayInto(lab, async (tool, args) => {
    bridge.transcript = '';
    const value = await bridge.call(tool, args);
    return { value, text: bridge.transcript };
  });
}

async function connected(
  cleanup: Cleanup,
  connect: (agent: Agent, lab: Lab) => Promise<Agent>
): Promise<Way> {
  const lab = await startLab(cleanup);
  const { client } = await connect(new Agent(), lab);
  cleanup(() => client.close());
  return wayInto(lab, mcpClient(client));
}
