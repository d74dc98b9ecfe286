import type { Kernel } from '@jupyterlab/services';
import { KernelMessage } from '@jupyterlab/services';
import { PromiseDelegate } from '@lumino/coreutils';

import { delay, unlessAborted } from '../core/async';
import type { IOthersCode } from '../ports/kernels';
import { disconnectError } from './disconnectReasons';
import type { Health } from './health';
import { OutputCollector } from './outputCollector';
import type { ISent, Outcome } from './sent';

/** A page's last request can still be on its way when the page has gone. */
const TRAILING_MS = 1000;
/** Of requests that are over, and that nobody has asked for or dismissed. */
const MOST_KEPT = 200;

/** What another client's request has done so far, as told by iopub alone. */
class Recording implements ISent {
  constructor(
    readonly messageId: string,
    readonly session: string,
    readonly number: number
  ) {
    this.outcome.catch(() => undefined);
  }

  /** Present once the kernel has begun it. */
  code?: string;
  executionCount?: number | null;
  isOver = false;

  get outcome(): Promise<Outcome> {
    return this._end.promise;
  }

  outputs(): ReturnType<ISent['outputs']> {
    return this._collector.outputs;
  }

  cancel(): void {
    this.isOver = true;
  }

  lose(cause: unknown): void {
    this.isOver = true;
    this._end.reject(cause);
  }

  take(msg: KernelMessage.IIOPubMessage): void {
    this._collector.collect(msg);
    if (KernelMessage.isExecuteInputMsg(msg)) {
      this.code = msg.content.code;
      this.executionCount = msg.content.execution_count;
    } else if (KernelMessage.isErrorMsg(msg)) {
      const { ename: errorName, evalue: errorValue } = msg.content;
      this._error = { status: 'error', errorName, errorValue };
    } else if (stateOf(msg) === 'idle') {
      this.isOver = true;
      const status = this.code === undefined ? 'aborted' : 'ok';
      this._end.resolve(this._error ?? { status });
    }
  }

  private _collector = new OutputCollector();
  private _end = new PromiseDelegate<Outcome>();
  private _error?: Outcome;
}

/**
 * Records what other clients run in a kernel, so that it can be followed when they
 * go. A second client gets no reply, no `input()` prompt and no cell id, and it
 * hears of a request before anyone has said whose it is. So all are recorded.
 */
export class Recorder {
  constructor(
    private _connection: Kernel.IKernelConnection,
    private _health: Health
  ) {
    _connection.anyMessage.connect((_, { msg }) => {
      if (this._users && msg.channel === 'iopub') {
        this._hear(msg as KernelMessage.IIOPubMessage);
      }
    });
    _connection.connectionStatusChanged.connect((_, status) => {
      if (status !== 'connected') {
        this._loseAll(disconnectError('unreachable'));
      }
    });
    _health.lost.connect((_, cause) => this._loseAll(cause));
  }

  /** How many requests it has heard of. */
  count = 0;

  /** Records until the returned function is called. */
  start(): () => void {
    this._users++;
    return () => {
      if (--this._users === 0) {
        this._recordings.clear();
      }
    };
  }

  /** Its sender has seen this request through. */
  dismiss(messageId: string): void {
    this._recordings.delete(messageId);
    this._dismissed.push(messageId);
    this._dismissed.splice(0, this._dismissed.length - MOST_KEPT);
  }

  /**
   * The request, once the kernel has come to it. Gives nothing if the kernel has
   * run out of work first. `after` is what `count` was before it was sent.
   */
  async find(
    { messageId, session, code }: IOthersCode,
    after: number
  ): Promise<Recording | undefined> {
    const isIt = (each: Recording): boolean =>
      messageId
        ? each.messageId === messageId && (each.isOver || !!each.code)
        : each.number > after && each.session === session && each.code === code;
    const look = (): Recording | undefined =>
      [...this._recordings.values()].find(isIt);
    const { life } = this._health;
    let drained: Promise<boolean> | undefined;
    while (!look()) {
      // A kernel answers in order.
      drained ??= delay(TRAILING_MS)
        .then(() => this._connection.requestKernelInfo())
        .then(() => delay(TRAILING_MS))
        .then(() => true);
      const next = (this._next ??= new PromiseDelegate()).promise;
      if (await unlessAborted(Promise.race([drained, next]), life)) {
        break;
      }
    }
    return look();
  }

  private _hear(msg: KernelMessage.IIOPubMessage): void {
    const parent = msg.parent_header as Partial<KernelMessage.IHeader>;
    const { msg_id: id = '', session = '' } = parent;
    if (KernelMessage.isUpdateDisplayDataMsg(msg)) {
      return this._recordings.forEach(recording => recording.take(msg));
    }
    const begins =
      stateOf(msg) === 'busy' &&
      parent.msg_type === 'execute_request' &&
      session !== this._connection.clientId;
    if (begins && !this._dismissed.includes(id)) {
      this._add(new Recording(id, session, ++this.count));
    }
    const recording = this._recordings.get(id);
    if (recording && !recording.isOver) {
      recording.take(msg);
      this._next?.resolve();
      this._next = undefined;
    }
  }

  private _add(recording: Recording): void {
    this._recordings.set(recording.messageId, recording);
    const over = [...this._recordings.values()].filter(each => each.isOver);
    for (const { messageId } of over.slice(0, -MOST_KEPT)) {
      this._recordings.delete(messageId);
    }
  }

  private _loseAll(cause: unknown): void {
    this._recordings.forEach(recording => recording.lose(cause));
  }

  private _dismissed: string[] = [];
  private _next?: PromiseDelegate<void>;
  private _recordings = new Map<string, Recording>();
  private _users = 0;
}

function stateOf(msg: KernelMessage.IMessage): string | undefined {
  return KernelMessage.isStatusMsg(msg)
    ? msg.content.execution_state
    : undefined;
}
