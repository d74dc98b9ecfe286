import type * as nbformat from '@jupyterlab/nbformat';

import type { IKernelProgress } from '../ports/kernels';
import type { ICellOutputs, OutputWriter } from './outputWriter';

const LOOK_MS = 1000;

/**
 * Gives the writer a running cell's outputs as they come, until the returned
 * function is called. `describe` says which cell it is, and where it is shown.
 */
export function writeAsTheyCome(
  writer: OutputWriter,
  describe: () => Omit<ICellOutputs, 'execution'>,
  progress: () => Promise<IKernelProgress | undefined>
): () => void {
  let last: nbformat.IOutput[] | undefined;
  let isOver = false;
  const look = async (): Promise<void> => {
    const cell = describe();
    if (cell.shownIn) {
      return writer.saveSoon();
    }
    const { outputs, messageId } = (await progress()) ?? {};
    // A collector makes a new output for each change.
    const isNew =
      outputs?.length !== last?.length ||
      outputs?.some((output, index) => output !== last?.[index]);
    if (outputs && isNew && !isOver) {
      last = outputs;
      const rest = { executionCount: null, trusted: true, isRunning: true };
      writer.put({ ...cell, execution: { outputs, messageId, ...rest } });
    }
  };
  const timer = setInterval(() => void look().catch(() => undefined), LOOK_MS);
  return () => {
    isOver = true;
    clearInterval(timer);
  };
}
