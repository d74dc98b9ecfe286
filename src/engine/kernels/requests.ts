import type { Kernel } from '@jupyterlab/services';
import { KernelMessage } from '@jupyterlab/services';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

/** An execute request that the kernel has not finished. */
export interface IRequest {
  readonly id: string;
  readonly message: KernelMessage.IExecuteRequestMsg;
  readonly cellId?: string;
  /** Absent for the user's. */
  runId?: string;
  /** The kernel has begun its code, and so has not dropped it. */
  executed?: boolean;
  executionCount?: number | null;
  /** How many messages have come for it. */
  heard?: number;
  /** Some of its messages may never reach this connection. */
  isCutOff?: boolean;
  /** What `input()` is asking. */
  prompt?: string;
  /** The status of the kernel's reply. */
  status?: string;
  idle?: boolean;
}

export interface IRequestChange {
  type: 'sent' | 'began' | 'prompted' | 'resumed' | 'cutOff' | 'ended';
  request: IRequest;
}

/** The code that one connection has asked its kernel to run, whoever asked. */
export class Requests {
  /** `idOf` gives our id for the cell id in a message. */
  constructor(
    private _connection: Kernel.IKernelConnection,
    private _idOf: (nativeCellId: string) => string | undefined
  ) {
    _connection.anyMessage.connect((_, { msg }) => this._observe(msg));
    _connection.connectionStatusChanged.connect((_, status) => {
      if (status !== 'connected') {
        this.cutOff();
      }
    });
  }

  /** How many errors have made the kernel drop its queue. */
  failures = 0;

  get changed(): ISignal<this, IRequestChange> {
    return this._changed;
  }

  /** Emitted for each reply, by when the kernel has done all that came before. */
  get answered(): ISignal<this, void> {
    return this._answered;
  }

  /** Whether code sent now would begin at once. */
  get isFree(): boolean {
    return this._open.size === 0 && !this._othersMayRun;
  }

  /** Oldest first, which is the order that the kernel takes them in. */
  get open(): IRequest[] {
    return [...this._open.values()];
  }

  /** Gives the request that `send` makes, if it makes one, as that of a run. */
  sendFor<T>(runId: string, send: () => T): [T, IRequest | undefined] {
    this._sender = runId;
    try {
      return [send(), this.open.findLast(each => each.runId === runId)];
    } finally {
      this._sender = undefined;
    }
  }

  /** While another client is connected, the server keeps nothing for one that is away. */
  cutOff(): void {
    for (const request of this.open.filter(each => !each.isCutOff)) {
      request.isCutOff = true;
      this._changed.emit({ type: 'cutOff', request });
    }
  }

  /** Forgets requests that the kernel will never answer. */
  abandon(requests = this.open): void {
    for (const request of requests) {
      request.status = 'aborted';
      this._close(request);
    }
  }

  private _observe(msg: KernelMessage.IMessage): void {
    const type = msg.header.msg_type;
    const parent = msg.parent_header as Partial<KernelMessage.IHeader>;
    if (type === 'execute_input') {
      this._othersMayRun ||= parent.session !== this._connection.clientId;
    } else if (type === 'execute_reply' || type === 'kernel_info_reply') {
      this._othersMayRun = false;
      this._answered.emit();
    }
    if (type === 'execute_request') {
      return this._add(msg as KernelMessage.IExecuteRequestMsg);
    }
    if (type === 'input_reply') {
      for (const request of this.open.filter(r => r.prompt !== undefined)) {
        request.prompt = undefined;
        this._changed.emit({ type: 'resumed', request });
      }
      return;
    }
    const request = this._open.get(parent.msg_id ?? '');
    if (!request) {
      return;
    }
    request.heard = (request.heard ?? 0) + 1;
    if (KernelMessage.isExecuteInputMsg(msg)) {
      request.executed = true;
      request.executionCount = msg.content.execution_count;
      this._changed.emit({ type: 'began', request });
    } else if (KernelMessage.isInputRequestMsg(msg)) {
      request.prompt = msg.content.prompt;
      this._changed.emit({ type: 'prompted', request });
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
      this._close(request);
    }
  }

  private _add(message: KernelMessage.IExecuteRequestMsg): void {
    const native = message.metadata.cellId;
    const cellId = typeof native === 'string' ? this._idOf(native) : undefined;
    const id = message.header.msg_id;
    const request = { id, message, cellId, runId: this._sender };
    this._open.set(id, request);
    this._changed.emit({ type: 'sent', request });
  }

  private _close(request: IRequest): void {
    this._open.delete(request.id);
    this._changed.emit({ type: 'ended', request });
  }

  private _answered = new Signal<this, void>(this);
  private _changed = new Signal<this, IRequestChange>(this);
  private _open = new Map<string, IRequest>();
  /** Another tab, or one that has closed, may have code in the kernel. */
  private _othersMayRun = true;
  private _sender?: string;
}
