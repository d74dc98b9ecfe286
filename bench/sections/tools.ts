import type { Cleanup } from '../lib/cleanup';
import { tokensOf, webMcpClient } from '../lib/client';
import { inputOfCells } from '../lib/inputs';
import { startLab } from '../lib/lab';
import {
  cellFor,
  measureTools,
  wayInto,
  type Costs
} from '../lib/measureTools';
import type { Options } from '../lib/options';
import { printTable, progress, whole } from '../lib/report';
import { TOOL_CASES } from '../lib/toolCases';

export const SIZES = [20, 500];

/** Each tool through WebMCP in JupyterLab. */
export async function tools(options: Options, cleanup: Cleanup): Promise<void> {
  const { only, rounds, seed } = options;
  const lab = await startLab(cleanup);
  const way = wayInto(lab, webMcpClient(lab.app));
  const columns = new Map<string, Costs>();
  for (const size of SIZES) {
    for (const open of [true, false]) {
      const name = `${size} cells, ${open ? 'open' : 'closed'}`;
      if (only.test(name)) {
        progress(name);
        const input = inputOfCells(size, seed);
        const plan = { cases: TOOL_CASES, input, open, rounds };
        columns.set(name, await measureTools(way, plan));
      }
    }
  }
  printTable('Each tool: calls / tokens / ms', [
    ['Tool', ...columns.keys()],
    ...TOOL_CASES.map(({ label }) => [
      label,
      ...[...columns.values()].map(costs =>
        cellFor(costs.get(label), ({ calls, tokens, ms }) =>
          [calls, tokens, ms].map(whole).join(' / ')
        )
      )
    ])
  ]);
  const list = JSON.stringify(await lab.app.tools());
  console.log(`\nThe tool list has ${whole(tokensOf(list))} tokens.`);
}
