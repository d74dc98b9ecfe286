import type { Kernel } from '@jupyterlab/services';
import { PromiseDelegate } from '@lumino/coreutils';

import { unlessAborted, within } from '../core/async';
import { hasCode } from '../core/errors';
import { couldNotBe } from './kernelErrors';
import type { IHealthOptions } from './health';
import { Health } from './health';
import type { ICellAddress } from './requests';
import { Requests } from './requests';
import { WidgetStates } from './widgetStates';

const STOP_MS = 3000;
const LATE_INTERRUPT_MS = 10_000;

export interface IWatchOptions extends IHealthOptions {
  locate(nativeCellId: string): ICellAddress | undefined;
}

/** A kernel connection, with what this page knows of its work and health. */
export class WatchedKernel {
  constructor(
    readonly connection: Kernel.IKernelConnection,
    options: IWatchOptions
  ) {
    this.requests = new Requests(connection, id => options.locate(id));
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
  /** How many this page has sent, for agents or for the user. */
  interrupts = 0;
  /** The runs that are using it or waiting their turn. */
  users = 0;

  /** Runs send in arrival order. Call `release` once all is sent. */
  takeTurn(): { turn: Promise<void>; release: () => void } {
    const turn = this._lastTurn;
    const released = new PromiseDelegate<void>();
    this._lastTurn = turn.then(() => released.promise);
    return { turn, release: () => released.resolve() };
  }

  /** Resolves with whether the kernel stopped. */
  async interrupt(): Promise<boolean> {
    const [running] = this.requests.open;
    await this.connection.interrupt().catch(couldNotBe('interrupted'));
    const answer = this.connection.requestKernelInfo().catch(() => undefined);
    // The kernel may have gone on to the user's next cell, and so not answer.
    return !!((await within(answer, STOP_MS)) ?? running?.status);
  }

  /** Whether this page's interrupt explains a KeyboardInterrupt. It explains only one. */
  takeInterrupt(): boolean {
    const asked = Date.now() - this._interruptedAt < LATE_INTERRUPT_MS;
    this._interruptedAt = 0;
    return asked;
  }

  async restart(): Promise<void> {
    await this.connection.restart().catch(couldNotBe('restarted'));
  }

  /** Resolves when a kernel that the agent has just started answers. */
  async answer(): Promise<void> {
    const { health } = this;
    await health.watch(
      this.ready().then(() => unlessAborted(this.connection.info, health.life))
    );
    health.fresh = false;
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

  private _interruptedAt = 0;
  private _lastTurn = Promise.resolve();
}
