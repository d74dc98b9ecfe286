import { PromiseDelegate } from '@lumino/coreutils';

import { ActivityState } from '../../engine/activity/activityState';
import { unlessAborted } from '../../engine/core/async';
import { fromFailure, toFailure, ToolError } from '../../engine/core/errors';
import { createEngine } from '../../engine/engine';
import type { IHost } from '../../engine/host';
import type { IEngine } from '../../engine/ports/engine';
import type { IMethodCall } from '../../engine/ports/remote';
import { invoke, remote } from '../../engine/ports/remote';
import type { IWindow } from '../../engine/ports/window';
import type { IWindows } from '../../engine/ports/windows';
import { WindowFrozen, WindowGone } from '../../engine/ports/windows';
import type { IKernelWorld, MemoryKernel } from './kernel';
import { KernelServer, MemoryKernels } from './kernels';
import type { MemoryNotebook } from './notebook';
import { MemoryState } from './state';
import { MemoryStorage } from './storage';
import { MemoryWindow } from './window';

/** The engine with files, kernels and windows in memory, for tests. */
export class MemoryHost implements IKernelWorld {
  /** `lite`: each window has kernels of its own, as in JupyterLite. */
  constructor(private _options: { lite?: boolean } = {}) {
    this.restartEngine();
  }

  readonly storage = new MemoryStorage();
  readonly state = new MemoryState();
  readonly server = new KernelServer(this);
  /** What a window shows of the agents' work. */
  readonly activity = new ActivityState();
  /** All code that kernels have begun, in order. */
  readonly executed: string[] = [];
  engine!: IEngine;
  kernels!: MemoryKernels;
  /** How many parts of the engine have asked it not to end. */
  keptAlive = 0;

  /** Awaited on the way to a window and on the way back, so that a test can hold a request. */
  inTransit: (
    call: IMethodCall,
    direction: 'request' | 'answer',
    answer?: unknown
  ) => unknown = () => undefined;

  /** Set by a test in which the host draws figures, as the keeper does. */
  draw?: IHost['draw'];

  onExecute(code: string, _kernel: MemoryKernel, _messageId: string): void {
    this.executed.push(code);
  }

  gate(name: string): Promise<void> {
    return this._gate(name).promise;
  }

  /** Lets code that waits in `wait_for(name)` go on, now and from now on. */
  openGate(name: string): void {
    this._gate(name).resolve();
  }

  openWindow(): MemoryWindow {
    const windowId = `w${this._windows.size + 1}`;
    const window: MemoryWindow = new MemoryWindow(
      {
        windowId,
        storage: this.storage,
        notify: event =>
          window.kernels.isCut ||
          void this.engine.notify(asJson(event)).catch(() => undefined)
      },
      // In JupyterLite the engine's own kernels are those of the first tab.
      this._options.lite && this._windows.size
        ? new KernelServer(this)
        : this.server
    );
    this._windows.set(windowId, { window, life: new AbortController() });
    return window;
  }

  /** The tab closes, and what it has not saved is lost. */
  closeWindow(window: MemoryWindow): void {
    window.isClosed = true;
    this._windows
      .get(window.id)
      ?.life.abort(
        new ToolError(
          'SERVER_ERROR',
          'The browser tab closed or reloaded during the call.'
        )
      );
    window.documents.forEach(document => document.close());
  }

  /** The window loses its network until the returned function is called. */
  cutOff(window: MemoryWindow): () => void {
    const link = this._windows.get(window.id)!;
    window.kernels.isCut = true;
    link.life.abort(new ToolError('SERVER_ERROR', 'The page was cut off.'));
    link.life = new AbortController();
    return () => {
      window.kernels.isCut = false;
      for (const document of window.documents) {
        void (document as MemoryNotebook).kernel?.connection.reconnect();
        void this.engine.notify({ type: 'changed', path: document.path });
      }
    };
  }

  /** As when the engine's tab is reloaded, and another tab takes over. */
  restartEngine(): void {
    const id = `e${++this._engines}`;
    this.kernels?.disconnect();
    this.kernels = new MemoryKernels(
      this.server,
      event => void engine.notify(event)
    );
    const { kernels, state, storage } = this;
    const keepAlive = (): (() => void) => {
      this.keptAlive++;
      return () => void this.keptAlive--;
    };
    const { draw } = this;
    const windows = this._windowsPort();
    const engine = createEngine(
      { id, kind: 'page', draw, keepAlive, kernels, state, storage, windows },
      this.activity.snapshot()
    );
    this.engine = engine;
  }

  private _gate(name: string): PromiseDelegate<void> {
    const gate = this._gates.get(name) ?? new PromiseDelegate<void>();
    this._gates.set(name, gate);
    return gate;
  }

  private _windowsPort(): IWindows {
    const open = (): MemoryWindow[] =>
      [...this._windows.values()]
        .map(({ window }) => window)
        .filter(w => !w.isClosed && !w.kernels.isCut);
    const withKernels = (): MemoryWindow[] =>
      this._options.lite ? open() : [];
    return {
      get: id => remote<IWindow>(call => this._request(id, call), { id }),
      documents: async () =>
        asJson(open().flatMap(w => w.documents.map(each => each.describe()))),
      kernels: async () =>
        withKernels().flatMap(({ id: windowId, kernels }) =>
          [...kernels.server.sessions]
            .filter(([, kernel]) => kernel.isAlive)
            .flatMap(([path, { id }]) =>
              [path, id].map(key => ({ windowId, key }))
            )
        ),
      publish: updates =>
        updates.forEach(update => this.activity.apply(update)),
      hasRoom: () => false,
      joinRoom: () => Promise.reject(new Error('The memory host has no rooms'))
    };
  }

  /** Everything goes through JSON, as it would over a socket. */
  private async _request(id: string, call: IMethodCall): Promise<unknown> {
    const { window, life } = this._windows.get(id)!;
    await this.inTransit(call, 'request');
    if (window.isClosed || window.kernels.isCut) {
      throw new WindowGone();
    }
    if (window.isFrozen) {
      throw new WindowFrozen();
    }
    const answering = invoke(window.port, asJson(call)).then(
      value => asJson({ value, failure: undefined }),
      error => asJson({ value: undefined, failure: toFailure(error) })
    );
    const { value, failure } = await unlessAborted(answering, life.signal);
    await this.inTransit(call, 'answer', value);
    if (failure) {
      throw fromFailure(failure);
    }
    return value;
  }

  private _engines = 0;
  private _gates = new Map<string, PromiseDelegate<void>>();
  private _windows = new Map<
    string,
    { window: MemoryWindow; life: AbortController }
  >();
}

function asJson<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}
