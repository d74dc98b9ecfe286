import { PromiseDelegate } from '@lumino/coreutils';

import { within } from '../../engine/core/async';
import type { IFailure } from '../../engine/core/errors';
import { fromFailure, toFailure } from '../../engine/core/errors';
import type { IMethodCall } from '../../engine/ports/remote';

export type PeerMessage =
  | { type: 'request'; id: string; call: IMethodCall; awaitsGo?: boolean }
  | { type: 'ready'; id: string }
  | { type: 'go'; id: string; go: boolean }
  | { type: 'answer'; id: string; value?: unknown }
  | { type: 'failure'; id: string; failure: IFailure };

export interface IRequestOptions {
  /** How long the other end may take to say that it has the request. */
  readyMs?: number;
  /** It changes something, so the other end begins only when told to. */
  awaitsGo?: boolean;
  /** `unready`: it did not say so in time. `gone`: it had not begun. `lost`: it may have. */
  failure(cause: 'unready' | 'gone' | 'lost'): Error;
}

interface IAwaited {
  ready: PromiseDelegate<boolean>;
  /** Nothing if the other end has gone. */
  outcome: PromiseDelegate<{ value?: unknown; failure?: IFailure } | undefined>;
}

/**
 * One end of the connection between the keeper and a window. A request runs at
 * most once. One that awaits a go never runs after it has been given up, however
 * late it arrives and whatever the two clocks say.
 */
export class Peer {
  /** `name` begins each request's id, so that no answer is taken for another's. */
  constructor(
    private _name: string,
    private _send: (message: PeerMessage) => void,
    private _serve: (call: IMethodCall) => Promise<unknown>
  ) {}

  async request(call: IMethodCall, options: IRequestOptions): Promise<unknown> {
    const { awaitsGo, readyMs } = options;
    if (this._closed) {
      throw options.failure('gone');
    }
    const id = `${this._name}-${++this._lastNumber}`;
    const awaited: IAwaited = {
      ready: new PromiseDelegate(),
      outcome: new PromiseDelegate()
    };
    this._awaited.set(id, awaited);
    try {
      this._send({ type: 'request', id, call, awaitsGo });
      if (readyMs) {
        const ready = await within(awaited.ready.promise, readyMs);
        const go = !!ready && !this._closed;
        if (awaitsGo) {
          this._post({ type: 'go', id, go });
        }
        if (!ready || (awaitsGo && !go)) {
          throw options.failure(this._closed ? 'gone' : 'unready');
        }
      }
      const outcome = await awaited.outcome.promise;
      if (!outcome || outcome.failure) {
        throw outcome?.failure
          ? fromFailure(outcome.failure)
          : options.failure('lost');
      }
      return outcome.value;
    } finally {
      this._awaited.delete(id);
    }
  }

  receive(message: PeerMessage): void {
    const { id } = message;
    switch (message.type) {
      case 'request':
        this._post({ type: 'ready', id });
        return message.awaitsGo
          ? void this._held.set(id, message.call)
          : void this._answer(id, message.call);
      case 'go': {
        const call = this._held.get(id);
        this._held.delete(id);
        return void (call && message.go && this._answer(id, call));
      }
      case 'ready':
        return this._awaited.get(id)?.ready.resolve(true);
      default:
        return this._awaited.get(id)?.outcome.resolve(message);
    }
  }

  /** The other end has gone. What is under way here goes on, unanswered. */
  close(): void {
    this._closed = true;
    this._held.clear();
    for (const { ready, outcome } of this._awaited.values()) {
      ready.resolve(false);
      outcome.resolve(undefined);
    }
  }

  private async _answer(id: string, call: IMethodCall): Promise<void> {
    try {
      this._post({ type: 'answer', id, value: await this._serve(call) });
    } catch (error) {
      this._post({ type: 'failure', id, failure: toFailure(error) });
    }
  }

  private _post(message: PeerMessage): void {
    if (!this._closed) {
      this._send(message);
    }
  }

  private _awaited = new Map<string, IAwaited>();
  private _closed = false;
  private _held = new Map<string, IMethodCall>();
  private _lastNumber = 0;
}
