import type { IExecuted } from '../ports/kernels';

/** How a cell that the kernel had begun has ended, in a word. */
export function statusOf(result?: IExecuted): string {
  if (result?.outputs.some(({ output_type }) => output_type === 'error')) {
    return 'error';
  }
  const { code } = result?.failure ?? {};
  return code === 'EXECUTION_ERROR'
    ? 'error'
    : result && !code
      ? 'ok'
      : 'aborted';
}
