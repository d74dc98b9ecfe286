import type * as nbformat from '@jupyterlab/nbformat';
import type { KernelMessage } from '@jupyterlab/services';

import { OutputCollector } from './outputCollector';
import type { ISent, Outcome } from '../runs/run';
import type { WatchedKernel } from './watchedKernel';

const END_OF_INPUT = '\x04';

const NO_INPUT: Outcome = {
  status: 'error',
  errorName: 'StdinNotImplementedError',
  errorValue: 'input() works only in a cell that the user can see.'
};

export interface IDetached extends ISent {
  /** Present once the kernel has replied. */
  reply?: KernelMessage.IExecuteReplyMsg['content'];
  /** Called when a later cell updates one of the outputs. */
  onUpdate?: () => void;
}

/** Sends code that no cell widget shows, and collects its outputs. */
export function sendDetached(
  kernel: WatchedKernel,
  content: KernelMessage.IExecuteRequestMsg['content'],
  cellId?: string
): IDetached {
  const collector = new OutputCollector();
  const future = kernel.connection.requestExecute(
    { ...content, allow_stdin: false },
    false,
    cellId ? { cellId } : {}
  );
  let done = false;
  let askedForInput = false;
  future.onIOPub = (msg): void => {
    collector.collect(msg);
    if (done) {
      sent.onUpdate?.();
    }
  };
  // Pyodide asks in spite of allow_stdin, and would wait for ever.
  future.onStdin = (msg): void => {
    askedForInput = true;
    future.sendInputReply(
      { status: 'ok', value: END_OF_INPUT },
      msg.header as KernelMessage.IInputReplyMsg['parent_header']
    );
  };
  const settle = ({
    content: reply
  }: KernelMessage.IExecuteReplyMsg): Outcome => {
    done = true;
    sent.reply = reply;
    if (!cellId || !collector.hasDisplays) {
      future.dispose();
    }
    if (reply.status !== 'ok') {
      return reply.status === 'error'
        ? { status: 'error', errorName: reply.ename, errorValue: reply.evalue }
        : { status: 'aborted' };
    }
    // `name?` answers in the reply, not with an output.
    for (const { source, data } of reply.payload ?? []) {
      if (source === 'page') {
        const bundle = data as nbformat.IMimeBundle;
        collector.add({
          output_type: 'display_data',
          data: bundle,
          metadata: {}
        });
      }
    }
    return askedForInput ? NO_INPUT : { status: 'ok' };
  };
  const sent: IDetached = {
    outcome: future.done.then(settle),
    outputs: () => collector.outputs,
    cancel: () => future.dispose()
  };
  return sent;
}
