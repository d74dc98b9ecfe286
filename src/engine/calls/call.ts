import type { Activity } from '../activity/activity';
import type { ILogEntry } from '../activity/activityState';
import type { Fields } from '../core/errors';
import type { IPolicy } from '../guardrails/policy';
import type { ICall, IDelivered } from '../ports/call';
import type { ICaller } from '../ports/engine';
import type { IState } from '../ports/state';
import type { IWindow } from '../ports/window';
import type { ITool } from '../tools/tool';
import type { IAuthorized } from './authorize';

/** Room for a result's other fields. */
const ENVELOPE_BYTES = 500;

/** One call of a tool, from its start until its result has been collected. */
export class Call implements ICall {
  constructor(
    readonly id: string,
    private _authorized: IAuthorized,
    private _caller: ICaller,
    readonly window: IWindow | undefined,
    private _parts: { activity: Activity; state: IState }
  ) {}

  progress?: ICall['progress'];
  images?: ICall['images'];
  isCurrent?: ICall['isCurrent'];
  /** The document that it is about. */
  path?: string;
  /** The window in which it has opened a dialog. */
  dialogWindowId?: string;
  /** Present once it has settled. */
  result?: Fields;
  /** The call whose result this one answers with. */
  follows?: string;
  /** An agent may ask for it later: it was reported pending, or its caller left. */
  isCollectable = false;
  /** Its result, or the id to ask for it with, has reached an agent. */
  wasReported = false;
  /** Its own caller has had an answer, or has left. */
  wasAnswered = false;

  get tool(): ITool {
    return this._authorized.tool;
  }

  get agent(): string {
    return this._caller.agent;
  }

  get agentId(): string {
    return this._caller.agentId ?? this.id;
  }

  get isAnonymous(): boolean {
    return this._caller.anonymous ?? !this._caller.agentId;
  }

  get policy(): IPolicy {
    return this._parts.state.policy;
  }

  get paused(): boolean {
    return this._parts.state.paused;
  }

  get budget(): number {
    return this.policy.maxResultLength - ENVELOPE_BYTES;
  }

  get longestWait(): number {
    return this._caller.maxWait ?? this.policy.executionTimeout;
  }

  get pageUrl(): string | undefined {
    return this._caller.pageUrl;
  }

  get takesImages(): boolean {
    return !!this._caller.images;
  }

  assertStillAllowed(): void {
    this._authorized.assertAllowed(this.policy);
  }

  async whenUnpaused(): Promise<void> {
    const { state } = this._parts;
    await state.settled();
    while (state.paused) {
      await new Promise<void>(resolve => {
        const once = (): void => {
          state.changed.disconnect(once);
          resolve();
        };
        state.changed.connect(once);
      });
    }
  }

  log(fields: Pick<ILogEntry, 'path' | 'cellId'>): void {
    this.path = fields.path ?? this.path;
    this._parts.activity.updateCall(this.id, fields);
  }

  onDelivery(listener: (delivered: IDelivered) => void): void {
    this._onDelivery.push(listener);
  }

  /** Its final result has reached the agent that made it. */
  delivered(delivered: IDelivered): void {
    this._onDelivery.splice(0).forEach(listener => listener(delivered));
  }

  awaitUser(): void {
    this._unreported = this._waiters.size === 0;
    this._wake();
  }

  showsDialog(windowId: string): void {
    this.dialogWindowId = windowId;
    this.awaitUser();
  }

  /** An agent answers its dialog, and so is to wait for what comes of that. */
  resume(): void {
    this.isCollectable = true;
    this._unreported = false;
  }

  report(message: string): void {
    this.progress = () => ({ message });
  }

  settle(result: Fields): void {
    this.result = result;
    this.progress = this.isCurrent = undefined;
    this._wake();
  }

  /** Resolves when it settles or needs the user, or the caller's time is up. */
  wait(seconds: number, signal: AbortSignal): Promise<void> {
    if (this.result || this._unreported || signal.aborted) {
      this._unreported = false;
      return Promise.resolve();
    }
    return new Promise(resolve => {
      const done = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', done);
        this._waiters.delete(done);
        resolve();
      };
      const timer = setTimeout(done, seconds * 1000);
      signal.addEventListener('abort', done);
      this._waiters.add(done);
    });
  }

  private _wake(): void {
    [...this._waiters].forEach(done => done());
  }

  private _onDelivery: ((delivered: IDelivered) => void)[] = [];
  /** It came to need the user while nobody was waiting. */
  private _unreported = false;
  private _waiters = new Set<() => void>();
}
