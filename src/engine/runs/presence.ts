import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import { delay, within } from '../core/async';
import { ToolError } from '../core/errors';
import type { ILevels, IOpenDocument } from '../ports/documents';
import type { IKernels } from '../ports/kernels';
import type { IWindow } from '../ports/window';
import type { IWindows } from '../ports/windows';

const ASK_AFTER_MS = 1000;
const SILENT_MS = 4000;
const ASK_AGAIN_MS = 500;

/**
 * Notices when a window that a run depends on has stopped answering. Until it
 * answers again, its copy of that notebook counts as closed.
 */
export class Presence {
  /** `_own` are the host's kernels. A window that has the same is the engine's own page. */
  constructor(
    private _windows: IWindows,
    private _own: IKernels
  ) {
    this.windows = Object.assign(Object.create(_windows) as IWindows, {
      get: (id: string) => this._get(id),
      documents: async () =>
        (await _windows.documents()).filter(each => !this._isPassedOver(each))
    });
  }

  /** The windows without those copies. What a silent window has not answered fails. */
  readonly windows: IWindows;

  /** Emitted with the path of a copy whose window answers again. */
  get returned(): ISignal<this, string> {
    return this._returned;
  }

  isOwnPage(windowId: string): boolean {
    return this._windows.get(windowId).kernels === this._own;
  }

  async isOpen({ id }: IOpenDocument): Promise<boolean> {
    return !!(await this._find(id));
  }

  /** Asks after a copy. Gives true if it has closed, or now counts as closed. */
  async isLost({ id, windowId }: IOpenDocument): Promise<boolean> {
    const mayFreeze = !this._silent.has(windowId) && !this.isOwnPage(windowId);
    if (mayFreeze && (await this._find(id))) {
      await this._ask(windowId);
    }
    this._silent.get(windowId)?.add(id);
    const open = await this._find(id);
    return !open || this._isPassedOver(open);
  }

  /** Keeps asking after a copy while `work` takes, as a window that freezes says nothing. */
  during<T>(open: IOpenDocument | undefined, work: Promise<T>): Promise<T> {
    const ask = async (): Promise<unknown> => {
      // A kernel that lives in a frozen page is frozen with it, and will go on.
      const inPages = await this._windows.kernels();
      return open && !inPages.length && this.isLost(open);
    };
    const timer = setInterval(() => void ask().catch(() => {}), ASK_AFTER_MS);
    return work.finally(() => clearInterval(timer));
  }

  private _ask(windowId: string): Promise<void> {
    const ask = async (): Promise<void> => {
      if (!(await this._answers(windowId))) {
        this._silent.set(windowId, new Set());
        void this._awaitReturn(windowId);
      }
    };
    const asking =
      this._asking.get(windowId) ??
      ask().finally(() => this._asking.delete(windowId));
    this._asking.set(windowId, asking);
    return asking;
  }

  private async _answers(windowId: string): Promise<boolean> {
    const asking = this._windows.get(windowId).view.info();
    return !!(await within(asking, SILENT_MS).catch(() => undefined));
  }

  private async _awaitReturn(windowId: string): Promise<void> {
    let copies: IOpenDocument[];
    do {
      for (const request of this._requests) {
        if (request.windowId === windowId) {
          request.fail();
        }
      }
      await delay(ASK_AGAIN_MS);
      const all = await this._windows.documents().catch(() => []);
      copies = all.filter(each => each.windowId === windowId);
    } while (copies.length && !(await this._answers(windowId)));
    this._silent.delete(windowId);
    copies.forEach(({ path }) => this._returned.emit(path));
  }

  private async _find(id: string): Promise<IOpenDocument | undefined> {
    return (await this._windows.documents()).find(each => each.id === id);
  }

  /** A restriction that the file does not have yet holds only while its copy counts. */
  private _isPassedOver({ id, windowId, levels = [] }: IOpenDocument): boolean {
    const isSilent = !!this._silent.get(windowId)?.has(id);
    return isSilent && new Set(levels.map(restrictionsOf)).size <= 1;
  }

  private _get(windowId: string): IWindow {
    const window = this._windows.get(windowId);
    if (window.kernels === this._own) {
      return window;
    }
    return withGuard(window, async answer => {
      const request = { windowId, fail: (): void => undefined };
      const failing = new Promise((_, reject) => {
        request.fail = () => reject(stoppedAnswering());
      });
      this._requests.add(request);
      return Promise.race([answer, failing]).finally(() =>
        this._requests.delete(request)
      );
    });
  }

  private _asking = new Map<string, Promise<void>>();
  private _requests = new Set<{ windowId: string; fail(): void }>();
  private _returned = new Signal<this, string>(this);
  /** By window, the copies that count as closed. */
  private _silent = new Map<string, Set<string>>();
}

function restrictionsOf({ notebook, cells }: ILevels): string {
  return JSON.stringify([notebook, cells.map(c => [c.id, c.access])]);
}

/** A remote interface whose every answer goes through `guard`. */
function withGuard<T extends object>(
  remote: T,
  guard: (answer: unknown) => Promise<unknown>
): T {
  return new Proxy(remote, {
    apply: (method, self, args) =>
      guard(Reflect.apply(method as () => unknown, self, args)),
    get: (target, key) => {
      const member: unknown = Reflect.get(target, key);
      return member instanceof Object ? withGuard(member, guard) : member;
    }
  });
}

function stoppedAnswering(): ToolError {
  return new ToolError(
    'SERVER_ERROR',
    'The browser tab that this call needed is frozen or cut off. The call may have taken effect: read the document before you repeat it.'
  );
}
