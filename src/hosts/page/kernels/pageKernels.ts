import type { ISessionContext } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import type { Kernel, ServiceManager, Session } from '@jupyterlab/services';
import { KernelAPI, SessionAPI } from '@jupyterlab/services';

import { delay } from '../../../engine/core/async';
import { isWithin } from '../../../engine/core/paths';
import type { Connections } from '../../../engine/kernels/connections';
import { connected } from '../../../engine/kernels/connections';
import { couldNotBe } from '../../../engine/kernels/kernelErrors';
import type {
  IShownCells,
  WatchedKernel
} from '../../../engine/kernels/watchedKernel';
import type {
  IConnectedKernel,
  IKernels,
  IKernelSpec,
  IRunningKernel,
  ISession
} from '../../../engine/ports/kernels';
import { withoutErrorDialog } from '../dialogs/withoutErrorDialog';
import type { OpenDocuments } from '../documents/openDocuments';
import type { OpenNotebook } from '../documents/openNotebook';
import { HEADLESS, OwnConnections } from './ownConnections';
import { refreshNow } from './refresh';
import { moveSessions } from './sessionRenames';

const SHUTDOWN_POLL_MS = 200;
const SHUTDOWN_POLLS = 40;

/** The kernels that this page reaches. An open notebook's is its own session's. */
export class PageKernels implements IKernels {
  /** `inPage`: kernels live in the page, as in JupyterLite, not on a server. */
  constructor(
    private _services: ServiceManager.IManager,
    readonly connections: Connections,
    private _open: OpenDocuments,
    private _inPage: boolean
  ) {}

  /** Watches each kernel that an open notebook has, now or later. */
  follow(notebook: OpenNotebook, shown: IShownCells): void {
    const session = notebook.context.sessionContext;
    const attach = (): void => {
      const connection = session.session?.kernel;
      if (connection && !this._shown.has(connection)) {
        const kernel = this._watch(connection, shown, session);
        this._shown.set(connection, kernel);
        notebook.userRuns.follow(kernel);
      }
    };
    session.kernelChanged.connect(attach);
    attach();
  }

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
      await this._refresh();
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

  async find(
    path: string,
    spec?: string
  ): Promise<IConnectedKernel | undefined> {
    const kernel = await this._find(path, spec);
    return kernel && connected(kernel);
  }

  async known(path: string): Promise<IConnectedKernel | undefined> {
    const kernel = this._known(path);
    return kernel && connected(kernel);
  }

  async connect(id: string): Promise<IConnectedKernel | undefined> {
    const known = this._own.get(id);
    if (known && !known.health.gone) {
      return connected(known);
    }
    const { kernels } = this._services;
    await this._refreshKernels();
    const model = [...kernels.running()].find(each => each.id === id);
    const connection =
      model && kernels.connectTo({ model, handleComms: false });
    return (
      connection &&
      connected(this._own.keep(id, this._watch(connection), connection))
    );
  }

  async start(path: string, name: string): Promise<IConnectedKernel> {
    const { sessions } = this._services;
    const session = this._sessionOf(path);
    const old = this._sessionAt(path);
    this._known(path)?.health.lose('restarted');
    if (old && !session) {
      await sessions.shutdown(old.id).catch(couldNotBe('replaced'));
    }
    const kernel = session
      ? await this._change(session, { name })
      : this._keep(
          await sessions
            .startNew(sessionOptions(path, name), HEADLESS)
            .catch(couldNotBe('started'))
        );
    if (document.hidden) {
      await this._refresh();
    }
    return connected(kernel);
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
    await this._refresh();
    const orphans = [...sessions.running()].filter(each =>
      isWithin(each.path, path)
    );
    await Promise.all(orphans.map(({ id }) => sessions.shutdown(id)));
  }

  move(oldPath: string, newPath: string): Promise<void> {
    return moveSessions(this._services.sessions, this._own, oldPath, newPath);
  }

  private _known(path: string): WatchedKernel | undefined {
    const session = this._sessionOf(path);
    return session ? this._kernelOf(session) : this._own.get(path);
  }

  private async _find(
    path: string,
    spec?: string
  ): Promise<WatchedKernel | undefined> {
    const session = this._sessionOf(path);
    if (session && !session.isReady) {
      await this._initialize(session, spec);
    }
    const known = this._known(path);
    if (known && !known.health.gone) {
      if (known.connection.connectionStatus === 'connected') {
        return known;
      }
    } else if (known) {
      await this._awaitShutdown(path, known.connection.id);
    }
    await this._refresh();
    const model = this._sessionAt(path);
    const current = this._known(path);
    if (!model?.kernel) {
      return undefined;
    }
    if (current?.connection.id === model.kernel.id && !current.health.gone) {
      return current;
    }
    return session
      ? this._change(session, { id: model.kernel.id })
      : this._keep(this._services.sessions.connectTo({ model, ...HEADLESS }));
  }

  /** A notebook that has just opened may be about to start its own kernel. */
  private async _initialize(
    session: ISessionContext,
    name?: string
  ): Promise<void> {
    if (name) {
      session.kernelPreference = { ...session.kernelPreference, name };
    }
    if (document.hidden) {
      await this._refresh();
    }
    await session.initialize().catch(couldNotBe('started'));
  }

  private async _awaitShutdown(path: string, kernelId: string): Promise<void> {
    for (let poll = 0; poll < SHUTDOWN_POLLS; poll++) {
      await this._refresh();
      if (this._sessionAt(path)?.kernel?.id !== kernelId) {
        return;
      }
      await delay(SHUTDOWN_POLL_MS);
    }
  }

  private async _change(
    session: ISessionContext,
    model: { id: string } | { name: string }
  ): Promise<WatchedKernel> {
    await withoutErrorDialog(() => session.changeKernel(model)).catch(
      couldNotBe('started')
    );
    return this._kernelOf(session) ?? couldNotBe('started')('it is gone');
  }

  private _keep(session: Session.ISessionConnection): WatchedKernel {
    const { path, kernel } = session;
    return kernel
      ? this._own.keep(path, this._watch(kernel), session)
      : couldNotBe('started')('its session has no kernel');
  }

  private _watch(
    connection: Kernel.IKernelConnection,
    shown?: IShownCells,
    session?: ISessionContext
  ): WatchedKernel {
    const fetchModel = (): Promise<Kernel.IModel | undefined> =>
      KernelAPI.getKernelModel(connection.id, this._services.serverSettings);
    return this.connections.watch(connection, {
      shown,
      wasClosed: () => !!session?.isDisposed,
      fetchModel: this._inPage ? undefined : fetchModel
    });
  }

  private _refresh(): Promise<void> {
    return refreshNow(this._services.sessions).catch(couldNotBe('found'));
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

  private _sessionOf(path: string): ISessionContext | undefined {
    const notebook = this._open.notebookAt(path);
    return notebook?.panel && notebook.context.sessionContext;
  }

  private _kernelOf(session: ISessionContext): WatchedKernel | undefined {
    const connection = session.session?.kernel;
    return connection ? this._shown.get(connection) : undefined;
  }

  private _own = new OwnConnections();
  private _shown = new WeakMap<Kernel.IKernelConnection, WatchedKernel>();
}

function sessionOptions(path: string, name: string): Session.ISessionOptions {
  return {
    path,
    name: PathExt.basename(path),
    type: 'notebook',
    kernel: { name }
  };
}
