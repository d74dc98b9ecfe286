import type { IOpenDocument } from '../ports/documents';
import type { IWindows } from '../ports/windows';
import type { Follower } from './follower';

const POLL_MS = 2000;
/** WebMCP has no connections, so an agent counts as there for this long after a call. */
const LATELY_MS = 10 * 60_000;

/** Has every open document follow its file while an agent is about, and asks nothing otherwise. */
export class Watcher {
  constructor(
    private _windows: IWindows,
    private _follower: Follower,
    private _takeIn: (open: IOpenDocument) => Promise<unknown>
  ) {}

  noteCall(): void {
    this._calledAt = Date.now();
    this._schedule();
  }

  noteConnected(agentCount: number): void {
    this._isConnected = agentCount > 0;
    this._schedule();
  }

  /** A window that has been away may have missed what agents did meanwhile. */
  noteWindow(): void {
    if (this._calledAt !== undefined) {
      this._timer ??= setTimeout(() => this._poll(), POLL_MS);
    }
  }

  private _schedule(): void {
    const lately = Date.now() - (this._calledAt ?? -Infinity) < LATELY_MS;
    if (this._isConnected || lately) {
      this._timer ??= setTimeout(() => this._poll(), POLL_MS);
    }
  }

  private _poll(): void {
    this._timer = undefined;
    this._schedule();
    this._takeInAll().catch(() => undefined);
  }

  private async _takeInAll(): Promise<void> {
    const all = await this._windows.documents();
    this._follower.keepOnly(all);
    for (const open of all) {
      // A frozen window holds up only its own copies.
      if (!open.shared && !open.loading && !this._busy.has(open.id)) {
        this._busy.add(open.id);
        const done = (): boolean => this._busy.delete(open.id);
        this._takeIn(open).then(done, done);
      }
    }
  }

  private _busy = new Set<string>();
  private _calledAt?: number;
  private _isConnected = false;
  private _timer?: ReturnType<typeof setTimeout>;
}
