import { findChromium, ROOT_FLAGS } from '../../scripts/lib/chromium';
import { Agent } from '../../ui-tests/support/agent';
import { PlaywrightBridge } from '../../ui-tests/support/bridges';
import {
  Files,
  launchBrowser,
  launchOptions,
  newContext,
  openApp,
  startJupyter,
  type Jupyter,
  type Result
} from '../../ui-tests/support/plain';
import type { Cleanup } from '../lib/cleanup';
import type { Options } from '../lib/options';
import { printTable, whole } from '../lib/report';
import { median } from '../lib/statistics';

const WARM_UP = 5;
const ROUNDS = 40;
const STARTS = 10;
const TARGET_RATIO = 20;

type Job = () => Promise<unknown>;
type Timing = { name: string; median: number; p90: number };
type Caller = { call(tool: string, args: Result): Promise<Result> };

/** The jobs take turns, so that a busy moment falls on all of them. */
async function time(
  jobs: Record<string, Job>,
  rounds = ROUNDS
): Promise<Timing[]> {
  const samples = Object.keys(jobs).map((): number[] => []);
  for (let round = -WARM_UP; round < rounds; round++) {
    for (const [i, job] of Object.values(jobs).entries()) {
      const start = performance.now();
      await job();
      samples[i].push(performance.now() - start);
    }
  }
  return Object.keys(jobs).map((name, i) => {
    const sorted = samples[i].slice(WARM_UP).sort((a, b) => a - b);
    return {
      name,
      median: median(sorted),
      p90: sorted[Math.floor(0.9 * rounds)]
    };
  });
}

function calling(caller: Caller, tool: string, args: Result = {}): Job {
  return async () => {
    const result = await caller.call(tool, args);
    if (!result.success) {
      throw new Error(`${tool} failed: ${JSON.stringify(result)}`);
    }
  };
}

/** All three ways reach the one page that Playwright MCP opens. */
async function timeTrivialCall(jupyter: Jupyter): Promise<Timing[]> {
  const home = new Files(jupyter.home);
  const browser = { launchOptions: { args: launchOptions().args } };
  home.write('bridge.json', JSON.stringify({ browser }));
  const bridge = new PlaywrightBridge();
  await bridge.connect({
    command: 'npx',
    args: [
      'playwright-mcp',
      `--config=${home.hostPath('bridge.json')}`,
      `--executable-path=${findChromium()}`,
      `--output-dir=${home.hostPath('bridge')}`,
      ...['--headless', '--isolated', ...ROOT_FLAGS]
    ]
  });
  await bridge.navigate(jupyter.pageUrl());
  await bridge.waitForTools();
  const stdio = await new Agent().overStdio(jupyter);
  const http = await new Agent().overHttp(jupyter.url, jupyter.token);
  const timings = await time({
    '`get_context`, Playwright MCP': calling(bridge, 'get_context'),
    '`get_context`, `jupyter webmcp`': calling(stdio, 'get_context'),
    '`get_context`, HTTP': calling(http, 'get_context')
  });
  await Promise.all([bridge, stdio.client, http.client].map(c => c.close()));
  return timings;
}

async function timeStart(jupyter: Jupyter): Promise<Timing[]> {
  const agents: Agent[] = [];
  const start = async (): Promise<void> => {
    const agent = await new Agent().overStdio(jupyter);
    agents.push(agent);
    await agent.toolNames();
  };
  const timings = await time(
    { 'Start `jupyter webmcp` and list the tools': start },
    STARTS
  );
  await Promise.all(agents.map(agent => agent.client.close()));
  return timings;
}

/** Through the browser's WebMCP both times, so that only the kernel's socket differs. */
async function timeKernel(servers: Record<string, Jupyter>): Promise<Timing[]> {
  const browser = await launchBrowser();
  const jobs: Record<string, Job> = {};
  for (const [name, jupyter] of Object.entries(servers)) {
    const app = await openApp(await newContext(browser), jupyter.pageUrl());
    const notebookPath = jupyter.files.writeNotebook('a.ipynb', ['']);
    const run = calling(app, 'run_code', { notebookPath, code: '1 + 1' });
    jobs[`\`run_code\` by WebMCP, ${name}`] = run;
  }
  const timings: Timing[] = [];
  // In a row, as an agent runs cells: a pause would let TCP acknowledge at once.
  for (const [name, job] of Object.entries(jobs)) {
    timings.push(...(await time({ [name]: job })));
  }
  await browser.close();
  return timings;
}

/** `jupyter webmcp` against Playwright MCP with its default settings. */
export async function connector(_: Options, cleanup: Cleanup): Promise<void> {
  const jupyter = await startJupyter();
  cleanup(() => jupyter.dispose());
  const plain = await startJupyter({
    args: ['--ServerApp.jpserver_extensions', 'jupyter_webmcp=False']
  });
  cleanup(() => plain.dispose());
  const timings = [
    ...(await timeTrivialCall(jupyter)),
    ...(await timeStart(jupyter)),
    ...(await timeKernel({
      'server extension off': plain,
      'server extension on': jupyter
    }))
  ];
  printTable('The connector', [
    ['Job', 'Median, ms', '90th percentile, ms'],
    ...timings.map(({ name, median, p90 }) => [name, whole(median), whole(p90)])
  ]);
  const [bridged, direct] = timings;
  console.log(
    `\nPlaywright MCP takes ${whole(bridged.median / direct.median)} times as long (target: ${TARGET_RATIO}).`
  );
}
