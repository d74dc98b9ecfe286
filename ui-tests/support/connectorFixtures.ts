import { expect } from '@playwright/test';
import { Agent, pngSize, type AgentOptions, type Place } from './agent';
import { openApp, type App } from './app';
import { newContext } from './browser';
import { Files } from './files';
import { test as base } from './fixtures';

interface TestFixtures {
  /** Starts `jupyter webmcp` under an MCP client, which ends with the test. */
  startAgent: (place: Place, options?: AgentOptions) => Promise<Agent>;
  startHttpAgent: (url: string, token: string) => Promise<Agent>;
  /** Opens a page that shares nothing with others, as in another browser. */
  openApart: (url: string) => Promise<App>;
  agents: Agent[];
}

export const test = base.extend<TestFixtures>({
  agents: async ({}, use) => {
    const agents: Agent[] = [];
    await use(agents);
    await Promise.all(agents.map(agent => agent.client.close()));
  },

  startAgent: ({ agents }, use) =>
    use((place, options) => {
      const agent = new Agent(options?.name);
      agents.push(agent);
      return agent.overStdio(place, options);
    }),

  startHttpAgent: ({ agents }, use) =>
    use((url, token) => {
      const agent = new Agent('HTTP agent');
      agents.push(agent);
      return agent.overHttp(url, token);
    }),

  openApart: async ({ browser }, use) => {
    const apps: App[] = [];
    await use(async url => {
      const app = await openApp(await newContext(browser), url);
      apps.push(app);
      return app;
    });
    await Promise.all(apps.map(app => app.page.context().close()));
  }
});

/** What the runtime files say, in a place where only agents start servers. */
export function startedServers({ env }: Place): any[] {
  const runtime = new Files(env.JUPYTER_RUNTIME_DIR);
  return runtime
    .list()
    .filter(name => /^jpserver-\d+\.json$/.test(name))
    .map(name => JSON.parse(runtime.read(name)));
}

export async function stopStartedServers(place: Place): Promise<void> {
  for (const { pid } of startedServers(place)) {
    process.kill(pid);
    await expect(async () =>
      expect(() => process.kill(pid, 0)).toThrow('ESRCH')
    ).toPass({ timeout: 15_000 });
  }
}

/** What must work in every browser, and in none: a new notebook, a run, and its figure. */
export async function buildAndPlot(agent: Agent, name: string): Promise<void> {
  const { notebookPath } = await agent.ok('create_notebook', {
    name,
    language: 'python',
    cells: [
      { content: 'import matplotlib.pyplot as plt\nprint(6 * 7)' },
      { content: 'plt.plot([1, 3, 2]);' },
      {
        content: `from IPython.display import SVG
SVG('<svg viewBox="0 0 4 2"><circle cx="1" cy="1" r="1"/></svg>')`
      }
    ]
  });
  const run = await agent.reply('run_cell', { notebookPath, all: true });
  expect(run.result).toMatchObject({ success: true });
  expect(run.result.cells[0].output).toContain('42');
  const [plot, svg, ...others] = run.images.map(pngSize);
  expect(plot[0]).toBeGreaterThan(400);
  expect(svg).toEqual([640, 320]);
  expect(others).toEqual([]);
}
