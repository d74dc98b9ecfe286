import type { ISessionContext } from '@jupyterlab/apputils';
import type { Kernel, ServiceManager } from '@jupyterlab/services';

import type { Connections } from '../../../engine/kernels/connections';
import { connected } from '../../../engine/kernels/connections';
import { couldNotBe } from '../../../engine/kernels/kernelErrors';
import type {
  IShownCells,
  WatchedKernel
} from '../../../engine/kernels/watchedKernel';
import type { IConnectedKernel } from '../../../engine/ports/kernels';
import { JupyterKernels } from '../../jupyter/kernels';
import { withoutErrorDialog } from '../dialogs/withoutErrorDialog';
import type { OpenDocuments } from '../documents/openDocuments';
import type { OpenNotebook } from '../documents/openNotebook';

/** The kernels that this page reaches. An open notebook's is its own session's. */
export class PageKernels extends JupyterKernels {
  constructor(
    services: ServiceManager.IManager,
    connections: Connections,
    private _open: OpenDocuments,
    inPage: boolean
  ) {
    super(services, connections, inPage);
  }

  /** Watches each kernel that an open notebook has, now or later. */
  follow(notebook: OpenNotebook, shown: IShownCells): void {
    const session = notebook.context.sessionContext;
    const attach = (): void => {
      const connection = session.session?.kernel;
      if (connection && !this._shown.has(connection)) {
        const wasClosed = (): boolean => session.isDisposed;
        const kernel = this.watch(connection, { shown, wasClosed });
        this._shown.set(connection, kernel);
        notebook.userRuns.follow(kernel);
      }
    };
    session.kernelChanged.connect(attach);
    attach();
  }

  override async find(
    path: string,
    spec?: string
  ): Promise<IConnectedKernel | undefined> {
    const session = this._sessionOf(path);
    if (session && !session.isReady) {
      await this._initialize(session, spec);
    }
    // The page hears of every change that the user makes in it, so it need not ask.
    const known = this.knownAt(path);
    return known?.connection.connectionStatus === 'connected' &&
      !known.health.gone
      ? connected(known)
      : super.find(path);
  }

  override async start(path: string, name: string): Promise<IConnectedKernel> {
    const kernel = await super.start(path, name);
    if (document.hidden) {
      await this.refresh();
    }
    return kernel;
  }

  protected override knownAt(path: string): WatchedKernel | undefined {
    const session = this._sessionOf(path);
    return session ? this._kernelOf(session) : super.knownAt(path);
  }

  protected override async changeShown(
    path: string,
    model: { id: string } | { name: string }
  ): Promise<WatchedKernel | undefined> {
    const session = this._sessionOf(path);
    if (!session) {
      return undefined;
    }
    await withoutErrorDialog(() => session.changeKernel(model)).catch(
      couldNotBe('started')
    );
    return this._kernelOf(session) ?? couldNotBe('started')('it is gone');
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
      await this.refresh();
    }
    await session.initialize().catch(couldNotBe('started'));
  }

  private _sessionOf(path: string): ISessionContext | undefined {
    const notebook = this._open.notebookAt(path);
    return notebook?.panel && notebook.context.sessionContext;
  }

  private _kernelOf(session: ISessionContext): WatchedKernel | undefined {
    const connection = session.session?.kernel;
    return connection ? this._shown.get(connection) : undefined;
  }

  private _shown = new WeakMap<Kernel.IKernelConnection, WatchedKernel>();
}
