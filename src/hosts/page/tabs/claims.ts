import { PromiseDelegate } from '@lumino/coreutils';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { IOpenDocument } from '../../../engine/ports/documents';
import { tabId } from './tabId';

/** What a tab says that it holds. A kernel's `key` is its id or its notebook's path. */
export type Holding =
  | { kind: 'tab' }
  | { kind: 'document'; document: IOpenDocument }
  | { kind: 'kernel'; key: string };

/** `number` is higher for a later claim of the same tab. */
export type Claim = Holding & { tab: string; number: number };

/**
 * Who holds what among the tabs of one Jupyter in this browser.
 *
 * A claim is the name of a Web Lock, so it ends with its tab, and can be read
 * while that is frozen. An insecure origin has no Web Locks, and there each tab
 * stands alone.
 */
export class Claims {
  /** `scope` tells apart the Jupyters that share an origin. */
  constructor(scope: string) {
    // The number keeps out tabs that still run a release with other claims.
    this._prefix = `jupyter-webmcp 2 ${scope} `;
    this._lock({ kind: 'tab', tab: tabId, number: 0 });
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

  /** Emitted when this tab's own claims change. */
  get changed(): ISignal<this, void> {
    return this._changed;
  }

  /** In the order in which this tab opened them. */
  get ownDocuments(): IOpenDocument[] {
    return documentsIn([...this._own.keys()]);
  }

  /** Holds a claim until the returned function is called. */
  hold(holding: Holding): () => void {
    const own = { ...holding, tab: tabId, number: ++this._lastNumber };
    this._lock(own);
    this._changed.emit();
    return () => {
      this._own.get(own)?.resolve();
      this._own.delete(own);
      this._changed.emit();
    };
  }

  /** Oldest first. While one replaces another, both can show. */
  async all(): Promise<Claim[]> {
    const others = (await this._held()).flatMap(({ claim }) =>
      claim && claim.tab !== tabId ? claim : []
    );
    return [...others, ...this._own.keys()].sort((a, b) => a.number - b.number);
  }

  /** The tab in which the engine runs, if it runs. */
  async engineTab(): Promise<string | undefined> {
    const held = await this._held();
    const engine = held.find(({ name }) => name === this._engineLock);
    return held.find(
      ({ claim, clientId }) => claim && clientId === engine?.clientId
    )?.claim?.tab;
  }

  /**
   * Makes this the engine's tab, if no other is or if `steal` is set. The term is
   * aborted when it no longer is, and aborting it gives the place up.
   */
  claimEngine(steal: boolean): Promise<AbortController | undefined> {
    const term = new AbortController();
    const { signal } = term;
    const granted = new PromiseDelegate<AbortController | undefined>();
    const hold = (lock: unknown): unknown => {
      granted.resolve(lock ? term : undefined);
      return lock && new Promise(end => signal.addEventListener('abort', end));
    };
    const end = (): void => term.abort();
    window.addEventListener('pagehide', end, { signal });
    const options = steal ? { steal } : { ifAvailable: true };
    Promise.resolve(
      this._locks?.request(this._engineLock, options, hold) ?? hold(true)
    ).then(end, end);
    return granted.promise;
  }

  /** Calls `listener` when `tab` closes or reloads, unless aborted first. */
  whenClosed(tab: string, signal: AbortSignal, listener: () => void): void {
    this._locks
      ?.request(
        this._name({ kind: 'tab', tab, number: 0 }),
        { signal },
        listener
      )
      .catch(() => undefined);
  }

  private async _held(): Promise<(LockInfo & { claim?: Claim })[]> {
    const { held = [] } = (await this._locks?.query()) ?? {};
    // `whenClosed` holds a closed tab's lock for a moment, but not in shared mode.
    return held.map(lock => ({
      ...lock,
      claim:
        lock.mode === 'shared' && lock.name?.startsWith(`${this._prefix}{`)
          ? (JSON.parse(lock.name.slice(this._prefix.length)) as Claim)
          : undefined
    }));
  }

  private _lock(claim: Claim): void {
    const released = new PromiseDelegate<void>();
    this._own.set(claim, released);
    void this._locks?.request(
      this._name(claim),
      { mode: 'shared' },
      () => released.promise
    );
  }

  private _name(claim: Claim): string {
    return this._prefix + JSON.stringify(claim);
  }

  private get _engineLock(): string {
    return `${this._prefix}engine`;
  }

  private _changed = new Signal<this, void>(this);
  private _lastNumber = 0;
  private _locks = navigator.locks as LockManager | undefined;
  private _own = new Map<Claim, PromiseDelegate<void>>();
  private _prefix: string;
}

/** The latest claim of each document. */
export function documentsIn(claims: Claim[]): IOpenDocument[] {
  const all = claims.flatMap(claim =>
    claim.kind === 'document' ? claim.document : []
  );
  const latest = new Map(all.map(document => [document.id, document]));
  // An id counts up, so this is the order in which a tab opened them.
  return [...latest.values()].sort((a, b) =>
    a.id.localeCompare(b.id, 'en', { numeric: true })
  );
}
