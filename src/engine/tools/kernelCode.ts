import * as z from 'zod/mini';

import {
  count,
  described,
  kernelTarget,
  name,
  optional,
  timeout
} from './arguments';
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
  handler: (args, call, { codeRunner }) => codeRunner.run(args.code, args, call)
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
  handler: (args, call, { codeRunner }) =>
    codeRunner.inspect({ kind: 'variables' }, args, call)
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
  handler: ({ name, rows = DEFAULT_ROWS, ...target }, call, { codeRunner }) =>
    codeRunner.inspect({ kind: 'dataframe', name, rows }, target, call)
});
