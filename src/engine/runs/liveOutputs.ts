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
  progress: (brief?: boolean) => Promise<IKernelProgress | undefined>
): () => void {
  let last: nbformat.IOutput[] | undefined;
  let lastHeard: number | undefined;
  let isOver = false;
  const look = async (): Promise<void> => {
    const cell = describe();
    if (cell.shownIn) {
      // JupyterLab does not count text that is added to a stream as a change.
      const { heard = lastHeard } = (await progress(true)) ?? {};
      if (heard !== lastHeard && !isOver) {
        lastHeard = heard;
        writer.noteShownOutput();
      }
      return;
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
