import type { ILogEntry } from '../activity/activity';
import type { ICall, IFigure } from '../call';
import type { Fields } from '../core/errors';
import type { IPolicy } from '../guardrails/policy';
import type { ITool } from '../tools/tool';
import type { ICaller } from './caller';

/** Room for a result's other fields. */
const ENVELOPE_BYTES = 500;

/** One call of a tool, from its start until its result has been collected. */
export class Call implements ICall {
  constructor(
    readonly tool: ITool,
    readonly entry: ILogEntry,
    private _caller: ICaller,
    private _policy: () => IPolicy
  ) {}

  progress?: ICall['progress'];
  figures?: () => IFigure[];
  /** Present once it has settled. */
  result?: Fields;
  /** The call whose result this one answers with. */
  follows?: string;
  /** An agent may ask for it later: it was reported pending, or its caller left. */
  detached = false;
  /** Its result, or the id to ask for it with, has reached an agent. */
  known = false;

  get id(): string {
    return this.entry.id;
  }

  get agent(): string {
    return this.entry.agent;
  }

  get policy(): IPolicy {
    return this._policy();
  }

  get budget(): number {
    return this.policy.maxResultLength - ENVELOPE_BYTES;
  }

  get longestWait(): number {
    return this._caller.maxWait ?? this.policy.executionTimeout;
  }

  get takesImages(): boolean {
    return !!this._caller.images;
  }

  awaitUser(): void {
    this._unreported = this._waiters.size === 0;
    this._wake();
  }

  settle(result: Fields): void {
    this.result = result;
    this.progress = undefined;
    this._wake();
  }

  /** Resolves when it settles or needs the user, or the caller's time is up. */
  wait(seconds: number, signal?: AbortSignal): Promise<void> {
    if (this.result || this._unreported || signal?.aborted) {
      this._unreported = false;
      return Promise.resolve();
    }
    return new Promise(resolve => {
      const done = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', done);
        this._waiters.delete(done);
        resolve();
      };
      const timer = setTimeout(done, seconds * 1000);
      signal?.addEventListener('abort', done);
      this._waiters.add(done);
    });
  }

  private _wake(): void {
    [...this._waiters].forEach(done => done());
  }

  /** It came to need the user while nobody was waiting. */
  private _unreported = false;
  private _waiters = new Set<() => void>();
}
