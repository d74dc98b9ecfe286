import type * as nbformat from '@jupyterlab/nbformat';
import type { Kernel, KernelMessage } from '@jupyterlab/services';

import type { ICode } from '../ports/kernels';
import { OutputCollector } from './outputCollector';
import type { ISent, Outcome } from './sent';

const END_OF_INPUT = '\x04';

const NO_INPUT: Outcome = {
  status: 'error',
  errorName: 'StdinNotImplementedError',
  errorValue: 'input() works only in a cell that the user can see.'
};

/**
 * Sends code that no cell widget shows, and collects its outputs. `onUpdate` is
 * called when a later cell updates one of them.
 */
export function sendCode(
  connection: Kernel.IKernelConnection,
  { code, cellId, mayFail, silent = false }: ICode,
  onUpdate: (outputs: nbformat.IOutput[]) => void
): ISent {
  if (cellId && !code.trim()) {
    const outcome = Promise.resolve({ status: 'ok' as const });
    return { outcome, outputs: () => [], cancel: () => undefined };
  }
  const collector = new OutputCollector();
  const future = connection.requestExecute(
    {
      code,
      silent,
      allow_stdin: false,
      store_history: !!cellId,
      stop_on_error: !!cellId && !mayFail
    },
    false,
    cellId ? { cellId } : {}
  );
  let done = false;
  let askedForInput = false;
  future.onIOPub = (msg): void => {
    collector.collect(msg);
    if (done) {
      onUpdate(collector.outputs);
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
    sent.executionCount = reply.execution_count;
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
    return askedForInput ? NO_INPUT : { status: 'ok', payloads: reply.payload };
  };
  const sent: ISent = {
    outcome: future.done.then(settle),
    messageId: future.msg.header.msg_id,
    outputs: () => collector.outputs,
    cancel: () => future.dispose()
  };
  return sent;
}
