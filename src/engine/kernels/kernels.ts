import { KeyedQueue } from '../core/async';
import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { excerpt } from '../core/text';
import type { Document } from '../documents/document';
import type { Holders } from '../documents/holders';
import { blocked } from '../guardrails/policy';
import type { INotebook } from '../notebooks/notebook';
import type { IOpenDocument } from '../ports/documents';
import type {
  IConnectedKernel,
  IConnections,
  IKernels,
  IRunningKernel,
  ISession
} from '../ports/kernels';
import type { IWindows } from '../ports/windows';
import { KernelSpecs, lockedSpecOf } from './kernelSpecs';

/** A kernel, with the way to reach it. */
export interface IKernel extends IConnectedKernel {
  connections: IConnections;
  /** This call started or restarted it. */
  isNew?: boolean;
}

/** Finds, starts and switches the one kernel of each notebook, with no dialog. */
export class Kernels {
  constructor(
    private _own: IKernels,
    private _windows: IWindows,
    private _holders: Holders
  ) {
    this.specs = new KernelSpecs(_own);
  }

  readonly specs: KernelSpecs;

  /** The notebook's kernel, if it has one. */
  find(notebook: INotebook): Promise<IKernel | undefined> {
    return this._turns.run(
      notebook.document,
      async () => (await this._find(notebook)).kernel
    );
  }

  /** The notebook's kernel, started beside it if need be. */
  ensure(notebook: INotebook, assertMayStart: () => void): Promise<IKernel> {
    return this._turns.run(notebook.document, async () => {
      const { kernel, place } = await this._find(notebook);
      if (kernel) {
        return assertUnlocked(notebook, kernel);
      }
      const { name } = await this.specs.chooseFor(notebook);
      assertMayStart();
      return this._start(place, notebook, name);
    });
  }

  /** Gives the notebook a fresh kernel, from another spec if `name` says so. */
  restart(
    notebook: INotebook,
    assertMayStart: () => void,
    name?: string
  ): Promise<IKernel> {
    return this._turns.run(notebook.document, async () => {
      const locked = lockedSpecOf(notebook);
      if (locked && (name ?? locked) !== locked) {
        throw blocked(
          `${notebook.path} is locked to the kernel "${excerpt(locked)}" (kernel_lock). Only the user can change that.`
        );
      }
      const { kernel, place } = await this._find(notebook);
      assertMayStart();
      if (kernel && (name ?? locked ?? kernel.spec) === kernel.spec) {
        await kernel.connections.restart(kernel.connection);
        return { ...kernel, isNew: true };
      }
      const spec = name ?? (await this.specs.chooseFor(notebook)).name;
      return this._start(place, notebook, spec);
    });
  }

  async byId(id: string): Promise<IKernel> {
    const [place = this._own] = await this._windowsWith(id);
    const kernel = await place.connect(id);
    if (!kernel) {
      throw new ToolError(
        'NOT_FOUND',
        `No kernel "${excerpt(id)}" is running. get_context lists the kernels.`
      );
    }
    return { ...kernel, connections: place.connections };
  }

  /** The kernel of one open copy, by its window's connection. `ifKnown` connects to none. */
  async shownIn(
    { path, windowId }: IOpenDocument,
    { ifKnown = false } = {}
  ): Promise<IKernel | undefined> {
    const place = this._windows.get(windowId).kernels;
    const kernel = await (ifKnown ? place.known(path) : place.find(path));
    const { connections } = place;
    return kernel?.showsCells ? { ...kernel, connections } : undefined;
  }

  /** The engine's own connection to a window's kernel, where that would outlive the window. */
  async beside(shown: IKernel): Promise<IKernel | undefined> {
    const { connections } = this._own;
    const goesWithWindow =
      shown.connections === connections ||
      (await this._windowsWith(shown.id)).length > 0;
    const kernel = goesWithWindow
      ? undefined
      : await this._own.connect(shown.id);
    return kernel && { ...kernel, connections };
  }

  /** The path of the notebook that a kernel belongs to, if any. */
  async notebookOf(kernelId: string): Promise<string | undefined> {
    const [place = this._own] = await this._windowsWith(kernelId);
    const find = async (refresh: boolean): Promise<string | undefined> =>
      (await place.sessions(refresh)).find(
        session => session.kernelId === kernelId && session.isNotebook
      )?.path;
    return (await find(false)) ?? find(true);
  }

  /** For results that only mention kernels, and are worth having without. */
  sessions(): Promise<ISession[]> {
    return this._fromAll(place =>
      place.sessions(true).catch(() => place.sessions(false))
    );
  }

  running(): Promise<IRunningKernel[]> {
    return this._fromAll(place => place.running());
  }

  /** The live values of widgets. Asks no server, and starts nothing. */
  async widgets(
    { path }: Document,
    modelIds: string[]
  ): Promise<Record<string, Fields>> {
    const window = await this._holders.windowOf(path, 'notebook');
    const [place = this._own] = window
      ? [window.kernels]
      : await this._windowsWith(path);
    const kernel = await place.known(path);
    return kernel ? place.connections.widgets(kernel.connection, modelIds) : {};
  }

  async followRename(oldPath: string, newPath: string): Promise<void> {
    await this._fromAll(place => place.move(oldPath, newPath).then(() => []));
  }

  async followDelete(path: string): Promise<void> {
    await this._fromAll(place => place.shutDown(path).then(() => []));
  }

  private async _find(
    notebook: INotebook
  ): Promise<{ place: IKernels; kernel?: IKernel }> {
    const { path } = notebook.document;
    const window = await this._holders.windowOf(path, 'notebook');
    const spec =
      window && (await this.specs.chooseFor(notebook).catch(() => {}));
    const place = window?.kernels ?? (await this._placeOfClosed(notebook));
    const kernel = await place.find(path, spec?.name);
    const { connections } = place;
    return { place, kernel: kernel && { ...kernel, connections } };
  }

  /**
   * In JupyterLite each page that opens a notebook starts a kernel of its own.
   * Once the notebook has run in a later one, an earlier one has old variables.
   */
  private async _placeOfClosed({ document }: INotebook): Promise<IKernels> {
    const replaced = [...document.kernelIds].slice(0, -1);
    for (const place of await this._windowsWith(document.path)) {
      const sessions = await place.sessions(true);
      const session = sessions.find(({ path }) => path === document.path);
      if (session && replaced.includes(session.kernelId)) {
        await place.shutDown(document.path);
      } else if (session) {
        return place;
      }
    }
    return this._own;
  }

  private async _start(
    place: IKernels,
    { document }: INotebook,
    spec: string
  ): Promise<IKernel> {
    const kernel = await place.start(document.path, spec);
    return { ...kernel, connections: place.connections, isNew: true };
  }

  /** The kernels of the windows that kernels live in; with `key`, of those that have it. */
  private async _windowsWith(key?: string): Promise<IKernels[]> {
    const all = await this._windows.kernels();
    const ids = all.filter(k => k.key === (key ?? k.key)).map(k => k.windowId);
    return [...new Set(ids)].map(id => this._windows.get(id).kernels);
  }

  private async _fromAll<T>(
    ask: (place: IKernels) => Promise<T[]>
  ): Promise<T[]> {
    const places = new Set([this._own, ...(await this._windowsWith())]);
    return (await Promise.all([...places].map(ask))).flat();
  }

  private _turns = new KeyedQueue<Document>();
}

export function assertUnlocked(notebook: INotebook, kernel: IKernel): IKernel {
  const locked = lockedSpecOf(notebook);
  if (locked && locked !== kernel.spec) {
    throw new ToolError(
      'KERNEL_UNAVAILABLE',
      `${notebook.path} is locked to the kernel "${excerpt(locked)}" (kernel_lock), but its running kernel is "${kernel.spec}", so the code did not run. restart_kernel starts the right one.`
    );
  }
  return kernel;
}
