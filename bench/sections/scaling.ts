import type { Cleanup } from '../lib/cleanup';
import { Meter, webMcpClient } from '../lib/client';
import { inputOfBytes, inputOfCells, type Input } from '../lib/inputs';
import { startLab } from '../lib/lab';
import {
  cellFor,
  measureTools,
  wayInto,
  type Costs,
  type Way
} from '../lib/measureTools';
import type { Options } from '../lib/options';
import { printTable, progress, ratio, whole } from '../lib/report';
import { TOOL_CASES } from '../lib/toolCases';

const TARGET = 12;
const FIRST_READ = 'read_notebook, not cached';

/** The tools whose work can depend on the size of a document. */
const CASES = TOOL_CASES.filter(({ label }) =>
  /^(get_context|list_directory, search|read_|write_|save_|run_code|\w+_cell$)/.test(
    label
  )
);

const STEPS = [
  { name: '1,000 to 10,000 cells, closed', make: inputOfCells, size: 1000 },
  {
    name: '1,000 to 10,000 cells, open',
    make: inputOfCells,
    size: 1000,
    open: true
  },
  { name: '10 to 100 MB, closed', make: inputOfBytes, size: 1e7, mostRounds: 3 }
];

/** How each tool's time grows when its input grows ten times. */
export async function scaling(
  { only, rounds, seed }: Options,
  cleanup: Cleanup
): Promise<void> {
  const lab = await startLab(cleanup);
  const way = wayInto(lab, webMcpClient(lab.app));
  const steps = STEPS.filter(({ name }) => only.test(name));
  const columns: Costs[][] = [];
  for (const { name, make, size, open = false, mostRounds = rounds } of steps) {
    const pair = [];
    for (const input of [make(size, seed), make(size * 10, seed)]) {
      progress(name);
      const plan = {
        cases: CASES,
        input,
        open,
        rounds: Math.min(rounds, mostRounds)
      };
      const costs = await measureTools(way, plan);
      pair.push(open ? costs : await withFirstRead(costs, way, input));
    }
    columns.push(pair);
  }
  printTable('Scaling: ms, and growth', [
    ['Tool', ...steps.map(({ name }) => name)],
    ...[FIRST_READ, ...CASES.map(({ label }) => label)].map(label => [
      label,
      ...columns.map(([small, large]) =>
        cellFor(small.get(label), ({ ms: before }) =>
          cellFor(
            large.get(label),
            ({ ms }) =>
              `${whole(before)} to ${whole(ms)} (${ratio(ms / before, TARGET)})`
          )
        )
      )
    ])
  ]);
  await pageThrough(way, inputOfCells(10_000, seed));
}

async function withFirstRead(
  costs: Costs,
  way: Way,
  input: Input
): Promise<Costs> {
  const notebookPath = 'first.ipynb';
  await way.write(notebookPath, input.notebook);
  const agent = new Meter(way.client);
  const { success, code } = await agent.finish('read_notebook', {
    notebookPath
  });
  return costs.set(FIRST_READ, success ? agent.cost() : code);
}

async function pageThrough(way: Way, input: Input): Promise<void> {
  const notebookPath = 'pages.ipynb';
  await way.write(notebookPath, input.notebook);
  const agent = new Meter(way.client);
  for (let start = 0; start !== undefined;) {
    start = (await agent.finish('read_notebook', { notebookPath, start })).next;
  }
  const { calls, ms } = agent.cost();
  console.log(
    `\nPaging through 10,000 closed cells: ${calls} calls, ${whole(ms)} ms.`
  );
}
