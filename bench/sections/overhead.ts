import { NotebookPage } from '../../ui-tests/support/plain';
import type { Cleanup } from '../lib/cleanup';
import { startLab, type Lab } from '../lib/lab';
import type { Options } from '../lib/options';
import { printTable, ratio } from '../lib/report';
import { inTurn, median } from '../lib/statistics';
import { quiet } from '../lib/user';

const TARGET = 1.25;

/** Runs a notebook's cells in one way, and gives the milliseconds that it took. */
type Timer = (notebook: NotebookPage) => Promise<number>;

const TIMERS: Record<string, Timer> = {
  // Nothing is drawn, and no output is kept.
  kernel: notebook =>
    notebook.evaluate(async ({ model, sessionContext }) => {
      const start = performance.now();
      const { kernel } = sessionContext.session;
      await Promise.all(
        model.sharedModel.cells.map(
          ({ source }: any) => kernel.requestExecute({ code: source }).done
        )
      );
      return performance.now() - start;
    }),
  inTurn: notebook =>
    notebook.evaluate(async ({ model, sessionContext }) => {
      const start = performance.now();
      for (const { source } of model.sharedModel.cells) {
        await sessionContext.session.kernel.requestExecute({ code: source })
          .done;
      }
      return performance.now() - start;
    }),
  jupyterLab: notebook =>
    notebook.evaluate(async () => {
      const start = performance.now();
      await window.jupyterapp.commands.execute('notebook:run-all-cells');
      return performance.now() - start;
    }),
  open: notebook => timeTool(notebook, notebook.path),
  closed: notebook => timeTool(notebook, `closed ${notebook.path}`)
};

/** `run_cell` beside the same code sent straight to the kernel, all timed in the page. */
export async function overhead(
  { rounds }: Options,
  cleanup: Cleanup
): Promise<void> {
  const lab = await startLab(cleanup);
  printTable('Run overhead: ms, and times the bare kernel', [
    [
      'Cells',
      'Bare kernel',
      'Bare, in turn',
      'Run All Cells',
      'run_cell, open',
      'run_cell, closed'
    ],
    await row(lab, 1, rounds * 4),
    await row(lab, 50, rounds)
  ]);
}

async function row(
  { app, jupyter }: Lab,
  count: number,
  rounds: number
): Promise<string[]> {
  const cells = Array.from({ length: count }, (_, i) => `x = ${i}\nx + 1`);
  const path = jupyter.files.writeNotebook(`${count}.ipynb`, cells);
  jupyter.files.writeNotebook(`closed ${path}`, cells);
  await app.open(path);
  const notebook = new NotebookPage(app, path);
  const times = Object.values(TIMERS).map(timer => ({
    timer,
    ms: [] as number[]
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { timer, ms } of inTurn(times, round)) {
      await quiet(app);
      ms.push(await timer(notebook));
    }
  }
  const [bare, ...others] = times.map(({ ms }) => median(ms.slice(1)));
  return [
    String(count),
    bare.toFixed(1),
    ...others.map(
      (ms, index) =>
        `${ms.toFixed(1)} (${ratio(ms / bare, index > 1 ? TARGET : Infinity)})`
    )
  ];
}

function timeTool(notebook: NotebookPage, path: string): Promise<number> {
  return notebook.evaluate(async (_, notebookPath) => {
    const { modelContext } = document as any;
    const tools: any[] = await modelContext.getTools();
    const tool = tools.find(({ name }) => name === 'run_cell');
    const start = performance.now();
    const result = await modelContext.executeTool(tool, {
      notebookPath,
      all: true
    });
    if (!JSON.parse(result).success) {
      throw new Error(result);
    }
    return performance.now() - start;
  }, path);
}
