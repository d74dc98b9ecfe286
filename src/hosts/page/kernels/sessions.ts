import type { ISessionContext } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import type { ServiceManager, Session } from '@jupyterlab/services';
import { SessionAPI } from '@jupyterlab/services';

import type { Activity } from '../../../engine/activity/activity';
import { delay, KeyedQueue } from '../../../engine/core/async';
import { ToolError } from '../../../engine/core/errors';
import { isWithin } from '../../../engine/core/paths';
import { excerpt } from '../../../engine/core/text';
import type { INotebook } from '../../../engine/notebooks/notebook';
import { OpenNotebook } from '../documents/openNotebook';
import { quietly } from '../dialogs/withoutErrorDialog';
import type { Connections } from './connections';
import { HEADLESS } from './connections';
import { couldNotBe } from '../../../engine/kernels/kernelErrors';
import { KernelSpecs } from '../../../engine/kernels/kernelSpecs';
import { refreshNow } from './refresh';
import { moveSessions } from './sessionRenames';
import type { WatchedKernel } from '../../../engine/kernels/watchedKernel';

const SHUTDOWN_POLL_MS = 200;
const SHUTDOWN_POLLS = 40;

/** Finds, starts and switches the kernels of notebooks, with no dialog. */
export class Kernels {
  constructor(
    private _services: ServiceManager.IManager,
    private _connections: Connections,
    private _activity: Activity
  ) {
    this.specs = new KernelSpecs(_services.kernelspecs);
  }

  readonly specs: KernelSpecs;

  /** The notebook's kernel as this page last knew it. Asks no server. */
  known(notebook: INotebook): WatchedKernel | undefined {
    const session = sessionOf(notebook);
    return session
      ? this._connections.of(session)
      : this._connections.own(notebook.path);
  }

  /** The notebook's kernel, if it has one. */
  find(notebook: INotebook): Promise<WatchedKernel | undefined> {
    return this._queue.run(notebook.path, () => this._find(notebook));
  }

  /** The notebook's kernel, started beside it if need be. */
  ensure(notebook: INotebook): Promise<WatchedKernel> {
    return this._queue.run(notebook.path, async () => {
      const kernel =
        (await this._find(notebook)) ??
        (await this._start(
          notebook,
          (await this.specs.chooseFor(notebook)).name
        ));
      const previous =
        this._lastUsed.get(notebook.path) ?? kernel.connection.id;
      kernel.health.fresh ||= previous !== kernel.connection.id;
      this._lastUsed.set(notebook.path, kernel.connection.id);
      return kernel;
    });
  }

  /** Lets a kernel boot while its notebook opens. If this fails, the notebook starts one. */
  async startAhead(path: string, name: string): Promise<void> {
    if (!this._connections.inPage) {
      await SessionAPI.startSession(
        sessionOptions(path, name),
        this._services.serverSettings
      ).catch(() => undefined);
    }
  }

  /** Gives the notebook a fresh kernel, from another spec if `name` says so. */
  async restart(notebook: INotebook, name?: string): Promise<WatchedKernel> {
    const kernel = await this._queue.run(notebook.path, async () => {
      const old = await this._find(notebook);
      if (old && (name ?? old.connection.name) === old.connection.name) {
        await old.restart();
        return old;
      }
      const spec = name ?? (await this.specs.chooseFor(notebook)).name;
      old?.health.lose('restarted');
      if (old && !sessionOf(notebook)) {
        await this._services.sessions
          .shutdown(this.sessionAt(notebook.path)?.id ?? '')
          .catch(couldNotBe('replaced'));
      }
      return this._start(notebook, spec);
    });
    this._lastUsed.set(notebook.path, kernel.connection.id);
    await kernel.answer();
    return kernel;
  }

  /** The path of the notebook that a kernel belongs to, if any. */
  async notebookOf(kernelId: string): Promise<string | undefined> {
    if (this.knownNotebookOf(kernelId) === undefined) {
      await this.refresh();
    }
    return this.knownNotebookOf(kernelId);
  }

  knownNotebookOf(kernelId: string): string | undefined {
    return [...this._services.sessions.running()].find(
      ({ kernel, type }) => kernel?.id === kernelId && type === 'notebook'
    )?.path;
  }

  async byId(id: string): Promise<WatchedKernel> {
    const known = this._connections.own(id);
    if (known && !known.health.gone) {
      return known;
    }
    const { kernels } = this._services;
    await this.refreshKernels();
    const model = [...kernels.running()].find(each => each.id === id);
    if (!model) {
      throw new ToolError(
        'NOT_FOUND',
        `No kernel "${excerpt(id)}" is running. get_context lists the kernels.`
      );
    }
    const connection = kernels.connectTo({ model, handleComms: false });
    return this._connections.keep(id, connection, connection, () => undefined);
  }

  followRename(oldPath: string, newPath: string): Promise<void> {
    return moveSessions(
      this._services.sessions,
      this._connections,
      oldPath,
      newPath
    );
  }

  /** Shuts down the kernels of the notebooks at or below a deleted path. */
  async followDelete(path: string): Promise<void> {
    const { sessions } = this._services;
    await this.refresh();
    const orphans = [...sessions.running()].filter(each =>
      isWithin(each.path, path)
    );
    await Promise.all(orphans.map(({ id }) => sessions.shutdown(id)));
  }

  /** Brings the list of sessions up to date with the server. */
  refresh(): Promise<void> {
    return refreshNow(this._services.sessions).catch(couldNotBe('found'));
  }

  /** For results that only mention kernels, and are worth having without. */
  refreshIfPossible(): Promise<void> {
    return this.refresh().catch(() => undefined);
  }

  /** Brings the list of all kernels up to date. A notebook's kernel is found without it. */
  refreshKernels(): Promise<void> {
    const ask = (): Promise<void> => refreshNow(this._services.kernels);
    // Jupyter Server fails a request for this list that comes just as a kernel starts.
    return ask().catch(ask).catch(couldNotBe('found'));
  }

  sessionAt(path: string): Session.IModel | undefined {
    return [...this._services.sessions.running()].find(
      session => session.path === path && session.kernel
    );
  }

  private async _find(notebook: INotebook): Promise<WatchedKernel | undefined> {
    const session = sessionOf(notebook);
    if (session && !session.isReady) {
      await this._initialize(session, notebook);
    }
    const known = this.known(notebook);
    if (known && !known.health.gone) {
      if (known.connection.connectionStatus === 'connected') {
        return known;
      }
    } else if (known) {
      await this._awaitShutdown(notebook.path, known.connection.id);
    }
    await this.refresh();
    const model = this.sessionAt(notebook.path);
    const current = this.known(notebook);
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
    notebook: INotebook
  ): Promise<void> {
    const spec = await this.specs.chooseFor(notebook).catch(() => undefined);
    session.kernelPreference = {
      ...session.kernelPreference,
      name: spec?.name
    };
    if (document.hidden) {
      await this.refresh();
    }
    await session.initialize().catch(couldNotBe('started'));
  }

  private async _awaitShutdown(path: string, kernelId: string): Promise<void> {
    for (let poll = 0; poll < SHUTDOWN_POLLS; poll++) {
      await this.refresh();
      if (this.sessionAt(path)?.kernel?.id !== kernelId) {
        return;
      }
      await delay(SHUTDOWN_POLL_MS);
    }
  }

  private async _start(
    notebook: INotebook,
    name: string
  ): Promise<WatchedKernel> {
    const { path } = notebook;
    const session = sessionOf(notebook);
    const kernel = session
      ? await this._change(session, { name })
      : this._keep(
          await this._services.sessions
            .startNew(sessionOptions(path, name), HEADLESS)
            .catch(couldNotBe('started'))
        );
    kernel.health.fresh = true;
    if (document.hidden) {
      await this.refresh();
    }
    return kernel;
  }

  private async _change(
    session: ISessionContext,
    model: { id: string } | { name: string }
  ): Promise<WatchedKernel> {
    await quietly(() => session.changeKernel(model)).catch(
      couldNotBe('started')
    );
    return this._connections.of(session) ?? couldNotBe('started')('it is gone');
  }

  private _keep(session: Session.ISessionConnection): WatchedKernel {
    const { path, kernel } = session;
    const activity = this._activity.notebook(path);
    return kernel
      ? this._connections.keep(path, kernel, session, cellId => ({
          activity,
          cellId
        }))
      : couldNotBe('started')('its session has no kernel');
  }

  /** For each notebook, the id of the kernel that an agent last ran code in. */
  private _lastUsed = new Map<string, string>();
  private _queue = new KeyedQueue();
}

function sessionOptions(path: string, name: string): Session.ISessionOptions {
  return {
    path,
    name: PathExt.basename(path),
    type: 'notebook',
    kernel: { name }
  };
}

function sessionOf(notebook: INotebook): ISessionContext | undefined {
  return notebook instanceof OpenNotebook && notebook.panel
    ? notebook.context.sessionContext
    : undefined;
}
