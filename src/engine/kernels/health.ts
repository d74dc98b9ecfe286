import type { Kernel } from '@jupyterlab/services';
import { KernelMessage } from '@jupyterlab/services';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import { delay, within } from '../core/async';
import type { DisconnectReason } from './disconnectReasons';
import { disconnectError } from './disconnectReasons';
import type { Requests } from './requests';

const PROBE_MS = 2000;
const DOWN_AFTER_MS = 8000;
const HANDSHAKE_MS = 1000;
/** Outputs travel on another channel than replies, and can trail them. */
const TRAILING_MS = 500;

export interface IHealthOptions {
  /** Asks the server for the kernel. Absent where the kernel is in the page. */
  fetchModel?: () => Promise<Kernel.IModel | undefined>;
  /** Whether the connection ended because its notebook was closed. */
  wasClosed(): boolean;
}

/**
 * Notices when a kernel can no longer answer what it was asked.
 *
 * A future settles when its own connection restarts the kernel, but hangs when
 * another one does, or when the server or the network goes away.
 */
export class Health {
  constructor(
    private _connection: Kernel.IKernelConnection,
    private _requests: Requests,
    private _options: IHealthOptions
  ) {
    _connection.anyMessage.connect((_, { msg, direction }) => {
      if (direction === 'recv') {
        this._hear(msg);
      }
    });
    _connection.statusChanged.connect((_, status) => {
      if (status === 'restarting' || status === 'dead') {
        this.lose(status === 'dead' ? 'shutDown' : 'restarted');
      }
    });
    _connection.disposed.connect(() =>
      this.lose(_options.wasClosed() ? 'closed' : 'shutDown')
    );
  }

  /** The kernel has ended for good. */
  gone = false;
  /** How many restarts this connection has seen. */
  restarts = 0;

  /** Aborts, with the cause, when the requests open now are lost. */
  get life(): AbortSignal {
    return this._life.signal;
  }

  /** Emitted, with the cause, as `life` aborts. */
  get lost(): ISignal<this, unknown> {
    return this._lost;
  }

  lose(reason: DisconnectReason): void {
    const life = this._life;
    this._life = new AbortController();
    if (reason === 'closed' || reason === 'unanswered') {
      this._requests.cutOff();
    }
    if (reason !== 'unreachable') {
      this._requests.abandon();
    }
    this.gone ||= reason === 'shutDown' || reason === 'closed';
    if (reason === 'restarted' || reason === 'died') {
      this.restarts += Number(!this._restarting);
      this._restarting = true;
    }
    life.abort(disconnectError(reason));
    this._lost.emit(life.signal.reason);
  }

  /** Resolves once a request would reach the kernel and be heard from. */
  async ready(): Promise<void> {
    const connection = this._connection;
    if (connection.connectionStatus === 'disconnected' && !this.gone) {
      connection.reconnect().catch(() => undefined);
    }
    // Until a new kernel answers on both channels, messages to it can be lost.
    while (this._restarting && !this.gone) {
      const asked = connection.requestKernelInfo().catch(() => delay(50));
      const reply = await within(asked, HANDSHAKE_MS);
      if (reply && reply.header.session !== this._endedSession) {
        this._restarting = false;
      }
    }
    if (this.gone) {
      throw disconnectError('shutDown');
    }
  }

  /** Checks on a silent kernel for as long as `work` takes. */
  async watch<T>(work: Promise<T>): Promise<T> {
    if (this._watchers++ === 0) {
      this._heardAt = Date.now();
      this._timer = setInterval(() => void this._probe(), PROBE_MS);
    }
    try {
      return await work;
    } finally {
      if (--this._watchers === 0) {
        clearInterval(this._timer);
      }
    }
  }

  private _hear(msg: KernelMessage.IMessage): void {
    this._heardAt = Date.now();
    const state = KernelMessage.isStatusMsg(msg) && msg.content.execution_state;
    if (msg.header.msg_type === 'shutdown_reply') {
      this._endedSession = msg.header.session;
      const { restart } = msg.content as { restart?: boolean };
      this.lose(restart ? 'restarted' : 'shutDown');
    } else if (state === 'restarting') {
      this.lose('died');
    } else if (state === 'starting' && this._hasRun && !this._restarting) {
      this.lose('restarted');
    }
    this._hasRun ||= msg.header.msg_type === 'execute_input';
  }

  private async _probe(): Promise<void> {
    const { fetchModel } = this._options;
    if (!fetchModel || Date.now() - this._heardAt < PROBE_MS) {
      return;
    }
    const model = await within(
      fetchModel().then(
        found => found ?? ('missing' as const),
        () => undefined
      ),
      DOWN_AFTER_MS
    );
    const connected = this._connection.connectionStatus === 'connected';
    if (model === 'missing') {
      this.lose('shutDown');
    } else if (model && !connected) {
      // JupyterLab's own pause between attempts grows to a minute.
      this._connection.reconnect().catch(() => undefined);
    } else if (model && model.execution_state !== 'busy') {
      await this._checkForLostRequests();
    }
    // A busy kernel is silent, and an expired login leaves its socket open.
    if (connected) {
      this._downSince = undefined;
    } else if (Date.now() - (this._downSince ??= Date.now()) > DOWN_AFTER_MS) {
      this._downSince = undefined;
      this.lose('unreachable');
    }
  }

  /** A kernel answers in order, so whatever a later request overtakes is lost. */
  private async _checkForLostRequests(): Promise<void> {
    const earlier = this._requests.open;
    if (this._checking || this._restarting || earlier.length === 0) {
      return;
    }
    this._checking = true;
    const asked = this._connection.requestKernelInfo().catch(() => undefined);
    const reply = await within(asked, DOWN_AFTER_MS);
    await delay(TRAILING_MS);
    this._checking = false;
    if (reply && this._requests.open.some(each => earlier.includes(each))) {
      this.lose('unanswered');
    }
  }

  private _checking = false;
  private _downSince?: number;
  private _endedSession?: string;
  private _hasRun = false;
  private _heardAt = 0;
  private _life = new AbortController();
  private _lost = new Signal<this, unknown>(this);
  private _restarting = false;
  private _timer?: ReturnType<typeof setInterval>;
  private _watchers = 0;
}
