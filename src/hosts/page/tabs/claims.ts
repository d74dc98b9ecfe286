import { PromiseDelegate } from '@lumino/coreutils';

import { KeyedQueue } from '../../../engine/core/async';
import { tabId } from './tabId';

/** A tab's statement that it holds a document or a kernel. */
export interface IClaim {
  tab: string;
  kind: 'tab' | 'document' | 'kernel';
  /** A path or a kernel id. */
  key: string;
  dirty?: boolean;
  /** With jupyter-collaboration every tab's copy is live. */
  shared?: boolean;
  /** When the stored file that this copy came from was written. */
  modified?: string;
}

/**
 * Who holds what among the tabs of one Jupyter in this browser.
 *
 * A claim is the name of a Web Lock, so it ends with its tab. An insecure
 * origin has no Web Locks, and there each tab stands alone.
 */
export class Claims {
  /** `scope` tells apart the Jupyters that share an origin. */
  constructor(scope: string) {
    this._prefix = `jupyter-webmcp ${scope} `;
    this.hold({ kind: 'tab', key: '' });
    // A page that the browser keeps for its Back button would keep its locks.
    window.addEventListener('pagehide', () =>
      this._own.forEach(released => released.resolve())
    );
    window.addEventListener('pageshow', ({ persisted }) => {
      if (persisted) {
        [...this._own.keys()].forEach(claim => this._lock(claim));
      }
    });
  }

  /** Holds a claim until the returned function is called. */
  hold(claim: Omit<IClaim, 'tab'>): () => void {
    const own = { tab: tabId, ...claim };
    this._lock(own);
    return () => {
      this._own.get(own)?.resolve();
      this._own.delete(own);
    };
  }

  async all(): Promise<IClaim[]> {
    if (!this._locks) {
      return [...this._own.keys()];
    }
    const { held = [] } = await this._locks.query();
    return held
      .map(lock => lock.name ?? '')
      .filter(name => name.startsWith(`${this._prefix}{`))
      .map(name => JSON.parse(name.slice(this._prefix.length)) as IClaim);
  }

  /** The other tab that has the live copy of `key`, if this one does not. */
  async holderOf(key: string): Promise<string | undefined> {
    const tab = (await this.all())
      .filter(claim => claim.kind !== 'tab' && claim.key === key)
      .sort(byRightToHold)
      .at(0)?.tab;
    return tab === tabId ? undefined : tab;
  }

  async isOpen(tab: string): Promise<boolean> {
    return (await this.all()).some(claim => claim.tab === tab);
  }

  /** Calls `listener` when `tab` closes or reloads, unless aborted first. */
  whenClosed(tab: string, signal: AbortSignal, listener: () => void): void {
    this._locks
      ?.request(this._name({ tab, kind: 'tab', key: '' }), { signal }, listener)
      .catch(() => undefined);
  }

  /** Runs `job` while no other job, in any tab, uses that stored file. */
  exclusive<T>(path: string, job: () => Promise<T>): Promise<T> {
    return this._queue.run(path, async () =>
      this._locks
        ? await this._locks.request(`${this._prefix}file ${path}`, job)
        : await job()
    );
  }

  private _lock(claim: IClaim): void {
    const released = new PromiseDelegate<void>();
    this._own.set(claim, released);
    void this._locks?.request(
      this._name(claim),
      { mode: 'shared' },
      () => released.promise
    );
  }

  private _name(claim: IClaim): string {
    return this._prefix + JSON.stringify(claim);
  }

  private _locks = navigator.locks as LockManager | undefined;
  private _own = new Map<IClaim, PromiseDelegate<void>>();
  private _prefix: string;
  private _queue = new KeyedQueue();
}

/** A document before a kernel, then unsaved work, the newer file, this tab. */
function byRightToHold(a: IClaim, b: IClaim): number {
  const prefer = (test: (claim: IClaim) => unknown): number =>
    Number(!!test(b)) - Number(!!test(a));
  return (
    prefer(claim => claim.kind === 'document') ||
    prefer(claim => claim.shared && claim.tab === tabId) ||
    prefer(claim => claim.dirty) ||
    (b.modified ?? '').localeCompare(a.modified ?? '') ||
    prefer(claim => claim.tab === tabId) ||
    a.tab.localeCompare(b.tab)
  );
}
