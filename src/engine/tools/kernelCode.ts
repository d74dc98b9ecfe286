import * as z from 'zod/mini';

import type { ICall } from '../call';
import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import type { INotebook } from '../notebooks/notebook';
import { visibleCells } from '../notebooks/notebook';
import { blocked } from '../guardrails/policy';
import type { Inspection } from '../kernels/inspection/code';
import type { WatchedKernel } from '../kernels/watchedKernel';
import {
  count,
  described,
  kernelTarget,
  name,
  optional,
  timeout
} from './arguments';
import { kernelTargetOf } from '../kernels/kernelTarget';
import type { IPage } from './services';
import { reportOn } from '../results/reportOn';
import { defineTool } from './tool';

const DEFAULT_ROWS = 5;

export const runCode = defineTool({
  name: 'run_code',
  title: 'Run code',
  description:
    "Run code in a notebook's kernel without adding a cell, to look at variables or try something. Changes to the kernel's state last.",
  effect: 'consequential',
  runs: 'code',
  runsOnce: true,
  standsFor: ['execute-in-kernel'],
  arguments: { code: name, ...kernelTarget, timeout },
  async handler(args, call, page) {
    const { notebook, ensure } = await kernelTargetOf(args, page);
    const { run, finished } = page.runner.runCode({ code: args.code }, ensure);
    const report = await reportOn(run, notebook, call, page, args.code);
    await finished;
    return report.ofCode();
  }
});

export const listVariables = defineTool({
  name: 'list_variables',
  title: 'List variables',
  description:
    "Names, types, shapes and short values of a Python kernel's variables.",
  effect: 'read',
  runs: 'code',
  optional: true,
  arguments: kernelTarget,
  handler: (args, call, page) =>
    inspect({ kind: 'variables' }, args, call, page)
});

export const describeDataframe = defineTool({
  name: 'describe_dataframe',
  title: 'Describe a dataframe',
  description:
    'Columns, types, missing values, statistics and first rows of a pandas, polars or NumPy value in a Python kernel.',
  effect: 'read',
  runs: 'code',
  optional: true,
  arguments: {
    name: described(name, 'A variable name, not an expression.'),
    ...kernelTarget,
    rows: optional(
      count.check(z.maximum(100)),
      `Default ${DEFAULT_ROWS}, at most 100.`
    )
  },
  handler: ({ name, rows = DEFAULT_ROWS, ...target }, call, page) =>
    inspect({ kind: 'dataframe', name, rows }, target, call, page)
});

async function inspect(
  request: Inspection,
  target: { notebookPath?: string; kernelId?: string },
  call: ICall,
  page: IPage
): Promise<Fields> {
  const [{ notebook, existing }, inspection] = await Promise.all([
    kernelTargetOf(target, page),
    import('../kernels/inspection/code')
  ]);
  assertNothingHidden(notebook);
  const { run, finished } = page.runner.runCode(
    { code: inspection.inspectionCode(request), silent: true },
    async () => assertPython(await existing())
  );
  const report = await reportOn(run, notebook, call, page);
  const reply = await finished;
  if (reply?.status !== 'ok') {
    return report.ofCode();
  }
  return inspection.inspectionResult(reply.payload);
}

/** A variable's value can be the very text of a hidden cell. */
function assertNothingHidden(notebook?: INotebook): void {
  if (notebook && visibleCells(notebook).length < notebook.cells.length) {
    throw blocked(
      `${notebook.path} has hidden cells, so its variables are not open to inspection.`
    );
  }
}

async function assertPython(kernel: WatchedKernel): Promise<WatchedKernel> {
  const language = (await kernel.connection.spec)?.language ?? 'unknown';
  if (language.toLowerCase() !== 'python') {
    throw new ToolError(
      'KERNEL_UNAVAILABLE',
      `Inspection needs a Python kernel, and this one's language is ${language}. Use run_code.`
    );
  }
  return kernel;
}
