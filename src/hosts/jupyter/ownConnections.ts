import type { IDisposable } from '@lumino/disposable';

import type { WatchedKernel } from '../../engine/kernels/watchedKernel';

const IDLE_MS = 60_000;

/** A widget's comm must stay free for the connection of a notebook opened later. */
export const HEADLESS = { kernelConnectionOptions: { handleComms: false } };

interface IOwnConnection {
  kernel: WatchedKernel;
  owner: IDisposable;
  timer?: ReturnType<typeof setTimeout>;
}

/** Connections to kernels that no open notebook has. One that is idle would prevent culling. */
export class OwnConnections {
  /** `key` is a notebook's path or a kernel's id. */
  get(key: string): WatchedKernel | undefined {
    const own = this._all.get(key);
    if (own) {
      this._closeWhenIdle(key, own);
    }
    return own?.kernel;
  }

  /** `owner` is disposed when the connection has been idle for a while. */
  keep(key: string, kernel: WatchedKernel, owner: IDisposable): WatchedKernel {
    this.close(key);
    const own = { kernel, owner };
    this._all.set(key, own);
    this._closeWhenIdle(key, own);
    return kernel;
  }

  close(key: string): void {
    const own = this._all.get(key);
    this._all.delete(key);
    clearTimeout(own?.timer);
    own?.owner.dispose();
  }

  private _closeWhenIdle(key: string, own: IOwnConnection): void {
    const { kernel } = own;
    clearTimeout(own.timer);
    own.timer = setTimeout(() => {
      if (kernel.users || kernel.requests.open.length) {
        this._closeWhenIdle(key, own);
      } else if (kernel.namesItsProcess || kernel.health.gone) {
        this.close(key);
      }
    }, IDLE_MS);
  }

  private _all = new Map<string, IOwnConnection>();
}
