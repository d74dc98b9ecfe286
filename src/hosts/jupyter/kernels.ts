import { PathExt } from '@jupyterlab/coreutils';
import type { Kernel, ServiceManager, Session } from '@jupyterlab/services';
import { KernelAPI, SessionAPI } from '@jupyterlab/services';

import { delay } from '../../engine/core/async';
import { isWithin } from '../../engine/core/paths';
import type { Connections } from '../../engine/kernels/connections';
import { connected } from '../../engine/kernels/connections';
import { couldNotBe } from '../../engine/kernels/kernelErrors';
import type {
  IWatchOptions,
  WatchedKernel
} from '../../engine/kernels/watchedKernel';
import type {
  IConnectedKernel,
  IKernels,
  IKernelSpec,
  IRunningKernel,
  ISession
} from '../../engine/ports/kernels';
import { HEADLESS, OwnConnections } from './ownConnections';
import { refreshNow } from './refresh';
import { moveSessions } from './sessionRenames';

const SHUTDOWN_POLL_MS = 200;
const SHUTDOWN_POLLS = 40;

export type IKernelServices = Pick<
  ServiceManager.IManager,
  'kernels' | 'kernelspecs' | 'serverSettings' | 'sessions'
>;

/** Jupyter's kernels, for notebooks that are not on show. */
export class JupyterKernels implements IKernels {
  /** `inPage`: kernels live in the page, as in JupyterLite, not on a server. */
  constructor(
    private _services: IKernelServices,
    readonly connections: Connections,
    private _inPage = false
  ) {}

  async specs(refresh: boolean): Promise<IKernelSpec[]> {
    const manager = this._services.kernelspecs;
    await (refresh ? manager.refreshSpecs() : manager.ready);
    const { kernelspecs = {}, default: first } = manager.specs ?? {};
    return Object.values(kernelspecs)
      .filter(spec => spec !== undefined)
      .map(({ name, display_name, language }) => ({
        name,
        displayName: display_name,
        language
      }))
      .sort((a, b) => Number(b.name === first) - Number(a.name === first));
  }

  async sessions(refresh: boolean): Promise<ISession[]> {
    if (refresh) {
      await this.refresh();
    }
    return [...this._services.sessions.running()].flatMap(
      ({ path, type, kernel }) =>
        kernel
          ? {
              path,
              isNotebook: type === 'notebook',
              kernelId: kernel.id,
              spec: kernel.name
            }
          : []
    );
  }

  async running(): Promise<IRunningKernel[]> {
    await this._refreshKernels().catch(() => undefined);
    return [...this._services.kernels.running()].map(
      ({ id, name, execution_state }) => ({ id, name, state: execution_state })
    );
  }

  async find(path: string): Promise<IConnectedKernel | undefined> {
    const kernel = await this._find(path);
    return kernel && connected(kernel);
  }

  async known(path: string): Promise<IConnectedKernel | undefined> {
    const kernel = this.knownAt(path);
    return kernel && connected(kernel);
  }

  async connect(id: string): Promise<IConnectedKernel | undefined> {
    const isLive = (kernel?: WatchedKernel): kernel is WatchedKernel =>
      !!kernel && !kernel.health.gone;
    if (!isLive(this._own.get(id))) {
      await this._refreshKernels();
    }
    // Another call may have connected meanwhile, and a second would close that.
    const known = this._own.get(id);
    if (isLive(known)) {
      return connected(known);
    }
    const { kernels } = this._services;
    const model = [...kernels.running()].find(each => each.id === id);
    const connection =
      model && kernels.connectTo({ model, handleComms: false });
    return (
      connection &&
      connected(this._own.keep(id, this.watch(connection), connection))
    );
  }

  async start(path: string, name: string): Promise<IConnectedKernel> {
    this.knownAt(path)?.health.lose('restarted');
    return connected(
      (await this.changeShown(path, { name })) ??
        (await this._startSession(path, name))
    );
  }

  /** If this fails, the notebook starts one. */
  async startAhead(path: string, name: string): Promise<void> {
    if (!this._inPage) {
      await SessionAPI.startSession(
        sessionOptions(path, name),
        this._services.serverSettings
      ).catch(() => undefined);
    }
  }

  async shutDown(path: string): Promise<void> {
    const { sessions } = this._services;
    await this.refresh();
    const orphans = [...sessions.running()].filter(each =>
      isWithin(each.path, path)
    );
    await Promise.all(orphans.map(({ id }) => sessions.shutdown(id)));
  }

  move(oldPath: string, newPath: string): Promise<void> {
    return moveSessions(this._services.sessions, this._own, oldPath, newPath);
  }

  protected knownAt(path: string): WatchedKernel | undefined {
    return this._own.get(path);
  }

  /** Gives a notebook another kernel, if it is on show. */
  protected async changeShown(
    _path: string,
    _model: { id: string } | { name: string }
  ): Promise<WatchedKernel | undefined> {
    return undefined;
  }

  protected watch(
    connection: Kernel.IKernelConnection,
    options: IWatchOptions = { wasClosed: () => false }
  ): WatchedKernel {
    const fetchModel = (): Promise<Kernel.IModel | undefined> =>
      KernelAPI.getKernelModel(connection.id, this._services.serverSettings);
    return this.connections.watch(connection, {
      ...options,
      fetchModel: this._inPage ? undefined : fetchModel
    });
  }

  protected refresh(): Promise<void> {
    return refreshNow(this._services.sessions).catch(couldNotBe('found'));
  }

  private async _find(path: string): Promise<WatchedKernel | undefined> {
    const known = this.knownAt(path);
    if (known?.health.gone) {
      await this._awaitShutdown(path, known.connection.id);
    }
    await this.refresh();
    const model = this._sessionAt(path);
    const current = this.knownAt(path);
    if (!model?.kernel) {
      return undefined;
    }
    if (current?.connection.id === model.kernel.id && !current.health.gone) {
      return current;
    }
    return (
      (await this.changeShown(path, { id: model.kernel.id })) ??
      this._keep(this._services.sessions.connectTo({ model, ...HEADLESS }))
    );
  }

  private async _startSession(
    path: string,
    name: string
  ): Promise<WatchedKernel> {
    const { sessions } = this._services;
    const old = this._sessionAt(path);
    if (old) {
      await sessions.shutdown(old.id).catch(couldNotBe('replaced'));
    }
    return this._keep(
      await sessions
        .startNew(sessionOptions(path, name), HEADLESS)
        .catch(couldNotBe('started'))
    );
  }

  private async _awaitShutdown(path: string, kernelId: string): Promise<void> {
    for (let poll = 0; poll < SHUTDOWN_POLLS; poll++) {
      await this.refresh();
      if (this._sessionAt(path)?.kernel?.id !== kernelId) {
        return;
      }
      await delay(SHUTDOWN_POLL_MS);
    }
  }

  private _keep(session: Session.ISessionConnection): WatchedKernel {
    const { path, kernel } = session;
    return kernel
      ? this._own.keep(path, this.watch(kernel), session)
      : couldNotBe('started')('its session has no kernel');
  }

  /** A notebook's kernel is found without this list. */
  private _refreshKernels(): Promise<void> {
    const ask = (): Promise<void> => refreshNow(this._services.kernels);
    // Jupyter Server fails a request for this list that comes just as a kernel starts.
    return ask().catch(ask).catch(couldNotBe('found'));
  }

  private _sessionAt(path: string): Session.IModel | undefined {
    return [...this._services.sessions.running()].find(
      session => session.path === path && session.kernel
    );
  }

  private _own = new OwnConnections();
}

function sessionOptions(path: string, name: string): Session.ISessionOptions {
  return {
    path,
    name: PathExt.basename(path),
    type: 'notebook',
    kernel: { name }
  };
}
