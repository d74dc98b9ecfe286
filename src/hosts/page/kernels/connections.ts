import type { ISessionContext } from '@jupyterlab/apputils';
import type { Kernel, ServiceManager } from '@jupyterlab/services';
import { KernelAPI } from '@jupyterlab/services';
import type { IDisposable } from '@lumino/disposable';

import type { IWatchOptions } from '../../../engine/kernels/watchedKernel';
import { WatchedKernel } from '../../../engine/kernels/watchedKernel';

const IDLE_MS = 60_000;

/** A widget's comm must stay free for the connection of a notebook opened later. */
export const HEADLESS = { kernelConnectionOptions: { handleComms: false } };

interface IOwnConnection {
  kernel: WatchedKernel;
  owner: IDisposable;
  timer: number;
}

/** Every kernel connection that runs are sent on, each watched once. */
export class Connections {
  /** `inPage`: kernels live in the page, as in JupyterLite, not on a server. */
  constructor(
    private _services: ServiceManager.IManager,
    readonly inPage: boolean
  ) {}

  /** Watches each kernel that an open notebook has, now or later. */
  follow(session: ISessionContext, locate: IWatchOptions['locate']): void {
    const attach = (): void => {
      const connection = session.session?.kernel;
      if (connection && !this._watched.has(connection)) {
        this._watch(connection, locate, () => session.isDisposed);
      }
    };
    session.kernelChanged.connect(attach);
    attach();
  }

  /** The kernel of an open notebook. */
  of(session: ISessionContext): WatchedKernel | undefined {
    const connection = session.session?.kernel;
    return connection ? this._watched.get(connection) : undefined;
  }

  /** Our own connection under `key`, if it has one. */
  own(key: string): WatchedKernel | undefined {
    const own = this._own.get(key);
    if (own) {
      this._closeWhenIdle(key, own);
    }
    return own?.kernel;
  }

  /**
   * Keeps a connection for a kernel that no open notebook has. `owner` is
   * disposed when it has been idle for a while.
   */
  keep(
    key: string,
    connection: Kernel.IKernelConnection,
    owner: IDisposable,
    locate: IWatchOptions['locate']
  ): WatchedKernel {
    this.close(key);
    const kernel = this._watch(connection, locate, () => false);
    const own = { kernel, owner, timer: 0 };
    this._own.set(key, own);
    this._closeWhenIdle(key, own);
    return kernel;
  }

  close(key: string): void {
    const own = this._own.get(key);
    this._own.delete(key);
    clearTimeout(own?.timer);
    own?.owner.dispose();
  }

  private _closeWhenIdle(key: string, own: IOwnConnection): void {
    clearTimeout(own.timer);
    own.timer = window.setTimeout(() => {
      if (own.kernel.users || own.kernel.requests.open.length) {
        this._closeWhenIdle(key, own);
      } else {
        this.close(key);
      }
    }, IDLE_MS);
  }

  private _watch(
    connection: Kernel.IKernelConnection,
    locate: IWatchOptions['locate'],
    wasClosed: () => boolean
  ): WatchedKernel {
    const fetchModel = (): Promise<Kernel.IModel | undefined> =>
      KernelAPI.getKernelModel(connection.id, this._services.serverSettings);
    const kernel = new WatchedKernel(connection, {
      locate,
      wasClosed,
      fetchModel: this.inPage ? undefined : fetchModel
    });
    this._watched.set(connection, kernel);
    return kernel;
  }

  private _own = new Map<string, IOwnConnection>();
  private _watched = new WeakMap<Kernel.IKernelConnection, WatchedKernel>();
}
