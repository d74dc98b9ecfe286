import type { Kernel, KernelMessage } from '@jupyterlab/services';

import { unlessAborted, within } from '../core/async';
import { hasCode } from '../core/errors';
import type { IExecution } from '../ports/documents';
import type { IKernelInfo } from '../ports/kernels';
import type { IHealthOptions } from './health';
import { Health } from './health';
import { couldNotBe } from './kernelErrors';
import { Recorder } from './recorder';
import { Requests } from './requests';
import type { ISent } from './sent';
import { WidgetStates } from './widgetStates';

const STOP_MS = 3000;
const LATE_INTERRUPT_MS = 10_000;

/** The cells of the notebook on show that a connection belongs to. */
export interface IShownCells {
  idOf(nativeCellId: string): string | undefined;
  /** Gives nothing, and sends nothing, unless the cell is writable and has this source. */
  send(cellId: string, source: string): ISent | undefined;
}

export interface IWatchOptions extends IHealthOptions {
  shown?: IShownCells;
}

/** A kernel connection, with what is known of its work and health. */
export class WatchedKernel {
  constructor(
    readonly connection: Kernel.IKernelConnection,
    options: IWatchOptions
  ) {
    const shown = (this._shown = options.shown);
    this.requests = new Requests(connection, id =>
      shown ? shown.idOf(id) : id
    );
    connection.anyMessage.connect((_, { msg }) => this._hear(msg));
    this.health = new Health(connection, this.requests, options);
    this.widgets = new WidgetStates(connection);
    // An interrupt is an HTTP request, of which the connection gives no signal.
    const interrupt = connection.interrupt.bind(connection);
    connection.interrupt = (): Promise<void> => {
      this.interrupts++;
      this._interruptedAt = Date.now();
      return interrupt();
    };
  }

  readonly health: Health;
  readonly requests: Requests;
  readonly widgets: WidgetStates;
  /** How many this connection has sent, for agents or for the user. */
  interrupts = 0;
  /** The runs that are using it or waiting their turn. */
  users = 0;

  get recorder(): Recorder {
    return (this._recorder ??= new Recorder(this.connection, this.health));
  }

  get showsCells(): boolean {
    return !!this._shown;
  }

  /** Whether a restart would show even if no connection were there to see it. */
  get namesItsProcess(): boolean {
    return !!this._session;
  }

  /** Names the kernel's process, as of its last reply. */
  get process(): string {
    return `${this.connection.id} ${this._session ?? this.health.restarts}`;
  }

  sendShownCell(cellId: string, source: string): ISent | undefined {
    this.connection.removeInputGuard();
    return this._shown?.send(cellId, source);
  }

  /**
   * Whether outputs that the engine has recorded may go into a cell on show. They
   * may not if it has been run again, or while they would remove its `input()` box.
   */
  yieldsTo(cellId: string, { messageId, isRunning }: IExecution): boolean {
    const request = this.requests.open.findLast(r => r.cellId === cellId);
    if (!request || !messageId) {
      return true;
    }
    if (request.id === messageId && !isRunning) {
      this.requests.abandon([request]);
      this.connection.removeInputGuard();
      return true;
    }
    return request.id === messageId && request.prompt === undefined;
  }

  /** Resolves with whether the kernel stopped. */
  async interrupt(): Promise<boolean> {
    const [running] = this.requests.open;
    await this.connection.interrupt().catch(couldNotBe('interrupted'));
    const answer = this.connection.requestKernelInfo().catch(() => undefined);
    // The kernel may have gone on to the user's next cell, and so not answer.
    return !!((await within(answer, STOP_MS)) ?? running?.status);
  }

  /** Whether this connection's interrupt explains a KeyboardInterrupt. It explains only one. */
  takeInterrupt(): boolean {
    const asked = Date.now() - this._interruptedAt < LATE_INTERRUPT_MS;
    this._interruptedAt = 0;
    return asked;
  }

  async restart(): Promise<void> {
    await this.connection.restart().catch(couldNotBe('restarted'));
  }

  /** Resolves when a kernel that has just started answers. */
  async info(): Promise<IKernelInfo> {
    const { health } = this;
    const { language_info } = await health.watch(
      this.ready().then(() => unlessAborted(this.connection.info, health.life))
    );
    return { process: this.process, languageInfo: { ...language_info } };
  }

  /** Resolves once code sent to the kernel would be run and heard from. */
  async ready(): Promise<void> {
    const { health } = this;
    await unlessAborted(health.ready(), health.life).catch(
      // Jupyter reports the end of the old kernel more than once.
      error =>
        hasCode(error, 'KERNEL_RESTARTED')
          ? this.ready()
          : Promise.reject(error as Error)
    );
  }

  /** A kernel signs its replies with a session of its process, or else echoes ours. */
  private _hear({ header, parent_header }: KernelMessage.IMessage): void {
    const { session } = parent_header as Partial<KernelMessage.IHeader>;
    if (/^(execute|kernel_info)_reply$/.test(header.msg_type)) {
      this._session = header.session === session ? undefined : header.session;
    }
  }

  private _interruptedAt = 0;
  private _recorder?: Recorder;
  private _session?: string;
  private _shown?: IShownCells;
}
