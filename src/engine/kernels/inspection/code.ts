// These paths hold from lib/ too, where the compiler puts no Python.
import answer from '../../../../src/engine/kernels/inspection/answer.py' with { type: 'text' };
import dataframes from '../../../../src/engine/kernels/inspection/dataframes.py' with { type: 'text' };
import variables from '../../../../src/engine/kernels/inspection/variables.py' with { type: 'text' };
import type { Fields } from '../../core/errors';
import { ToolError } from '../../core/errors';

/** Marks the request in the kernel's history, and the answer in its reply. */
const MARK = 'jupyter-webmcp-inspection';
const MAIN =
  'for source in sources: exec(source, globals())\nanswer(request, mark)';

export type Inspection =
  { kind: 'variables' } | { kind: 'dataframe'; name: string; rows: number };

interface IAnswer {
  result?: Fields;
  code?: 'NOT_FOUND' | 'INVALID_ARGUMENT' | 'EXECUTION_ERROR';
  message?: string;
}

/**
 * One line of Python for a silent request. It runs in a namespace of its own,
 * and answers with a payload, as Pyodide's kernel ignores user expressions.
 */
export function inspectionCode(request: Inspection): string {
  // JSON of strings is Python too; in ASCII, nothing in it can end the line.
  const ascii = JSON.stringify(request).replace(
    /[^ -~]/g,
    unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  );
  const names = {
    mark: MARK,
    request: ascii,
    sources: [variables, dataframes, answer]
  };
  return `__import__('builtins').exec(${JSON.stringify(MAIN)}, ${JSON.stringify(names)})`;
}

/** The tool's fields, from the payloads of the reply to `inspectionCode`. */
export function inspectionResult(payloads: Fields[] = []): Fields {
  const json = payloads.find(({ source }) => source === MARK)?.json;
  const {
    result,
    code = 'EXECUTION_ERROR',
    message = 'This kernel does not run IPython, so it cannot be inspected. Use run_code.'
  } = typeof json === 'string' ? (JSON.parse(json) as IAnswer) : {};
  if (!result) {
    throw new ToolError(code, message);
  }
  return result;
}
