import { execFileSync } from 'node:child_process';
import { Agent } from '../../ui-tests/support/agent';
import { startJupyter, type Jupyter } from '../../ui-tests/support/plain';
import type { Cleanup } from '../lib/cleanup';
import type { Options } from '../lib/options';
import { printTable, whole } from '../lib/report';
import { median } from '../lib/statistics';

const FIRST_CALL_MS = 1000;
const IDLE_MB = 120;
const CALLS = 5000;
const SAMPLES = 5;
const CELLS = Array.from({ length: 20 }, (_, index) => `x${index} = ${index}`);

/** The keeper's start and its memory, with no page. */
export async function keeper(
  { rounds }: Options,
  cleanup: Cleanup
): Promise<void> {
  const starts: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const { jupyter, agent, notebookPath } = await connect(cleanup);
    const start = performance.now();
    await agent.ok('read_notebook', { notebookPath });
    starts.push(performance.now() - start);
    await agent.client.close();
    await jupyter.stop();
  }

  const { jupyter, agent, notebookPath } = await connect(cleanup);
  await agent.ok('read_notebook', { notebookPath });
  const idle = await megabytesOf(jupyter);
  const calls: [string, object][] = [
    ['read_notebook', {}],
    ['edit_cell', { cellId: 'c0', find: '0 =', replace: '0 = ' }],
    ['read_cell', { cellId: 'c1' }],
    ['edit_cell', { cellId: 'c0', find: '0 = ', replace: '0 =' }],
    ['run_cell', { cellId: 'c1' }]
  ];
  const sizes: number[] = [];
  for (let done = 1; done <= CALLS; done++) {
    const [tool, args] = calls[(done - 1) % calls.length];
    await agent.ok(tool, { notebookPath, ...args });
    if (done % (CALLS / SAMPLES) === 0) {
      sizes.push(await megabytesOf(jupyter));
    }
  }
  const marked = (value: number, target: number): string =>
    value > target ? `**${whole(value)}**` : whole(value);
  printTable('The keeper', [
    ['Measure', 'Result'],
    ['First call, which starts it, ms', marked(median(starts), FIRST_CALL_MS)],
    ['Resident after that call, MB', marked(idle, IDLE_MB)],
    [
      `Resident after each ${whole(CALLS / SAMPLES)} more calls, MB`,
      sizes.map(whole).join(', ')
    ]
  ]);
}

async function connect(
  cleanup: Cleanup
): Promise<{ jupyter: Jupyter; agent: Agent; notebookPath: string }> {
  const jupyter = await startJupyter();
  cleanup(() => jupyter.dispose());
  const agent = await new Agent().overStdio(jupyter);
  cleanup(() => agent.client.close());
  return {
    jupyter,
    agent,
    notebookPath: jupyter.files.writeNotebook('a.ipynb', CELLS)
  };
}

async function megabytesOf(jupyter: Jupyter): Promise<number> {
  const { keeperPid } = await jupyter.api('GET', 'webmcp/status');
  const kibibytes = execFileSync('ps', ['-o', 'rss=', '-p', String(keeperPid)]);
  return (Number(kibibytes) * 1024) / 1e6;
}
