import type { Kernel } from '@jupyterlab/services';
import { KernelMessage } from '@jupyterlab/services';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { ICellRun, NotebookActivity } from '../activity/notebookActivity';
import { plainLines } from '../core/lineEnds';
import { hashText } from '../core/text';

export interface ICellAddress {
  activity: NotebookActivity;
  cellId: string;
}

/** An execute request that the kernel has not finished. */
export interface IRequest {
  readonly message: KernelMessage.IExecuteRequestMsg;
  readonly cell?: ICellAddress & { run: ICellRun };
  /** The kernel has begun its code, and so has not dropped it. */
  executed?: boolean;
  /** What `input()` is asking. */
  prompt?: string;
  /** The status of the kernel's reply. */
  status?: string;
  idle?: boolean;
}

/** The code that one connection has asked its kernel to run, whoever asked. */
export class Requests {
  constructor(
    connection: Kernel.IKernelConnection,
    private _locate: (nativeCellId: string) => ICellAddress | undefined
  ) {
    connection.anyMessage.connect((_, { msg }) => this._observe(msg));
  }

  /** How many errors have made the kernel drop its queue. */
  failures = 0;
  lastSent?: IRequest;

  get prompted(): ISignal<this, IRequest> {
    return this._prompted;
  }

  /** Oldest first, which is the order that the kernel takes them in. */
  get open(): IRequest[] {
    return [...this._open.values()];
  }

  /** Forgets requests that the kernel will never answer. */
  abandon(): void {
    for (const request of this.open) {
      this._setLastRun(request, 'aborted');
      this._close(request);
    }
  }

  private _observe(msg: KernelMessage.IMessage): void {
    const type = msg.header.msg_type;
    if (type === 'execute_request') {
      return this._add(msg as KernelMessage.IExecuteRequestMsg);
    }
    if (type === 'input_reply') {
      return this.open.forEach(request => (request.prompt = undefined));
    }
    const parent = msg.parent_header as Partial<KernelMessage.IHeader>;
    const request = this._open.get(parent.msg_id ?? '');
    if (!request) {
      return;
    }
    if (type === 'execute_input') {
      request.executed = true;
      const hash = hashText(plainLines(request.message.content.code));
      this._setLastRun(request, 'running');
      request.cell?.activity.start(request.cell.cellId, hash);
    } else if (KernelMessage.isInputRequestMsg(msg)) {
      request.prompt = msg.content.prompt;
      this._prompted.emit(request);
    } else if (KernelMessage.isExecuteReplyMsg(msg)) {
      request.status = msg.content.status;
      request.prompt = undefined;
      if (request.status === 'error' && request.message.content.stop_on_error) {
        this.failures++;
      }
    } else if (KernelMessage.isStatusMsg(msg)) {
      request.idle = msg.content.execution_state === 'idle';
    }
    if (request.status && request.idle) {
      this._setLastRun(request, request.status);
      this._close(request);
    }
  }

  private _add(message: KernelMessage.IExecuteRequestMsg): void {
    const { cellId } = message.metadata;
    const address = typeof cellId === 'string' && this._locate(cellId);
    const cell = address
      ? { ...address, run: address.activity.queue(address.cellId) }
      : undefined;
    this.lastSent = { message, cell };
    this._open.set(message.header.msg_id, this.lastSent);
  }

  private _setLastRun({ cell, executed }: IRequest, status: string): void {
    if (cell && executed) {
      cell.activity.lastRun = { cellId: cell.cellId, status };
    }
  }

  private _close(request: IRequest): void {
    this._open.delete(request.message.header.msg_id);
    request.cell?.activity.end(request.cell.run);
  }

  private _open = new Map<string, IRequest>();
  private _prompted = new Signal<this, IRequest>(this);
}
