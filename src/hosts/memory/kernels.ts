import { ToolError } from '../../engine/core/errors';
import { isWithin, moveKeys } from '../../engine/core/paths';
import { connected, Connections } from '../../engine/kernels/connections';
import type { WatchedKernel } from '../../engine/kernels/watchedKernel';
import type {
  IConnectedKernel,
  IKernels,
  IKernelSpec,
  IRunningKernel,
  ISession,
  RunEvent
} from '../../engine/ports/kernels';
import type { IKernelWorld } from './kernel';
import { MemoryKernel } from './kernel';
import type { MemoryNotebook } from './notebook';

/** The kernels of a server, or of one JupyterLite page. */
export class KernelServer {
  constructor(private _world: IKernelWorld) {}

  specs: IKernelSpec[] = [
    { name: 'python3', displayName: 'Python 3', language: 'python' },
    { name: 'bash', displayName: 'Bash', language: 'bash' }
  ];

  /** By the path of its notebook. */
  readonly sessions = new Map<string, MemoryKernel>();

  get running(): MemoryKernel[] {
    return this._all.filter(kernel => kernel.isAlive);
  }

  start(spec: string, path?: string): MemoryKernel {
    if (!this.specs.some(({ name }) => name === spec)) {
      throw new ToolError(
        'KERNEL_UNAVAILABLE',
        `The kernel could not be started: no ${spec}.`
      );
    }
    const kernel = new MemoryKernel(spec, this._world);
    this._all.push(kernel);
    if (path !== undefined) {
      this.sessions.get(path)?.shutDown();
      this.sessions.set(path, kernel);
    }
    return kernel;
  }

  at(path: string): MemoryKernel | undefined {
    const kernel = this.sessions.get(path);
    return kernel?.isAlive ? kernel : undefined;
  }

  private _all: MemoryKernel[] = [];
}

/** The host's or a window's way to a `KernelServer`. */
export class MemoryKernels implements IKernels {
  constructor(
    readonly server: KernelServer,
    notify: (event: RunEvent) => void,
    private _notebookAt: (path: string) => MemoryNotebook | undefined = () =>
      undefined
  ) {
    this.connections = new Connections(notify);
  }

  readonly connections: Connections;
  /** Its connections hear nothing, and do not know it. */
  isCut = false;

  async specs(): Promise<IKernelSpec[]> {
    return this.server.specs;
  }

  async sessions(): Promise<ISession[]> {
    return [...this.server.sessions]
      .filter(([, kernel]) => kernel.isAlive)
      .map(([path, { id, name }]) => ({
        path,
        isNotebook: true,
        kernelId: id,
        spec: name
      }));
  }

  async running(): Promise<IRunningKernel[]> {
    return this.server.running.map(({ model }) => ({
      id: model.id,
      name: model.name,
      state: model.execution_state
    }));
  }

  async find(path: string): Promise<IConnectedKernel | undefined> {
    const kernel = this.server.at(path);
    return kernel && connected(this.watch(kernel, this._notebookAt(path)));
  }

  known(path: string): Promise<IConnectedKernel | undefined> {
    return this.find(path);
  }

  async connect(kernelId: string): Promise<IConnectedKernel | undefined> {
    const kernel = this.server.running.find(({ id }) => id === kernelId);
    return kernel && connected(this.watch(kernel));
  }

  async start(path: string, spec: string): Promise<IConnectedKernel> {
    return connected(
      this.watch(this.server.start(spec, path), this._notebookAt(path))
    );
  }

  async startAhead(path: string, spec: string): Promise<void> {
    this.server.start(spec, path);
  }

  async shutDown(path: string): Promise<void> {
    this.server.sessions.forEach(
      (kernel, each) => isWithin(each, path) && kernel.shutDown()
    );
  }

  async move(oldPath: string, newPath: string): Promise<void> {
    moveKeys(this.server.sessions, oldPath, newPath);
  }

  /** An open notebook has a connection of its own, which ends when it closes. */
  watch(kernel: MemoryKernel, notebook?: MemoryNotebook): WatchedKernel {
    const known = notebook ? notebook.kernel : this._own.get(kernel);
    if (known?.connection.id === kernel.id) {
      return known;
    }
    const watched = this.connections.watch(
      kernel.connect(() => this.isCut),
      {
        shown: notebook,
        wasClosed: () => !!notebook?.isClosed
      }
    );
    if (notebook) {
      notebook.use(watched);
    } else {
      this._own.set(kernel, watched);
    }
    return watched;
  }

  /** Whether a run or a listener keeps one of its own connections open. */
  get isInUse(): boolean {
    return [...this._own.values()].some(({ users }) => users > 0);
  }

  /** As a page does once its connections have been idle for a while. */
  disconnect(): void {
    this._own.forEach(({ connection }) => connection.dispose());
    this._own.clear();
  }

  private _own = new Map<MemoryKernel, WatchedKernel>();
}
