import { PromiseDelegate } from '@lumino/coreutils';

import { delay, within } from '../../../engine/core/async';
import type { IFailure } from '../../../engine/core/errors';
import { fromFailure, toFailure, ToolError } from '../../../engine/core/errors';
import { WindowFrozen, WindowGone } from '../../../engine/ports/windows';
import type { Claims } from './claims';
import { nextTabScopedId, tabId, tabOf } from './tabId';

/** Calls of a tab's `IWindow`. */
export const WINDOW_TOPIC = 'window';

/** A request that a tab has not begun by then is dropped, never run late. */
const ACCEPT_MS = 4000;
const TRANSIT_MS = 1000;
/** A tab's last messages can trail the end of its locks. */
const TRAILING_MS = 100;

type Message =
  | {
      type: 'request';
      id: string;
      to: string;
      topic: string;
      body: unknown;
      expires: number;
    }
  | { type: 'accepted'; id: string }
  | { type: 'answer'; id: string; body: unknown }
  | { type: 'failure'; id: string; failure: IFailure }
  | { type: 'notice'; topic: string; body: unknown };

interface IAwaited {
  accepted: boolean;
  answer: PromiseDelegate<{ body: unknown }>;
}

/** Requests between the tabs of one Jupyter. Each runs at most once. */
export class TabChannel {
  constructor(
    scope: string,
    private _claims: Claims
  ) {
    this._channel = new BroadcastChannel(`jupyter-webmcp 2 ${scope}`);
    this._channel.onmessage = (event: MessageEvent<Message>): void =>
      void this._receive(event.data);
  }

  serve<Body>(topic: string, handler: (body: Body) => unknown): void {
    this._handlers.set(topic, body => handler(body as Body));
  }

  /** Runs the topic's handler in every other tab, however late that gets to it. */
  notify(topic: string, body?: unknown): void {
    this._post({ type: 'notice', topic, body });
  }

  /** Once the other tab has begun, this waits for as long as that tab lives. */
  async request<Answer>(
    tab: string,
    topic: string,
    body: unknown
  ): Promise<Answer> {
    const id = nextTabScopedId();
    const awaited: IAwaited = {
      accepted: false,
      answer: new PromiseDelegate()
    };
    const watch = new AbortController();
    this._awaited.set(id, awaited);
    this._claims.whenClosed(tab, watch.signal, () => {
      void delay(TRAILING_MS).then(() =>
        awaited.answer.reject(awaited.accepted ? lostTab() : new WindowGone())
      );
    });
    try {
      const expires = Date.now() + ACCEPT_MS;
      this._post({ type: 'request', id, to: tab, topic, body, expires });
      const { promise } = awaited.answer;
      if (
        !(await within(promise, ACCEPT_MS + TRANSIT_MS)) &&
        !awaited.accepted
      ) {
        throw new WindowFrozen();
      }
      return (await promise).body as Answer;
    } finally {
      watch.abort();
      this._awaited.delete(id);
    }
  }

  private async _receive(message: Message): Promise<void> {
    if (message.type === 'notice') {
      await this._handlers.get(message.topic)?.(message.body);
    } else if (message.type === 'request') {
      if (message.to === tabId && Date.now() <= message.expires) {
        await this._answer(message.id, message.topic, message.body);
      }
    } else {
      const awaited =
        tabOf(message.id) === tabId ? this._awaited.get(message.id) : undefined;
      if (awaited && message.type === 'accepted') {
        awaited.accepted = true;
      } else if (message.type === 'answer') {
        awaited?.answer.resolve(message);
      } else if (message.type === 'failure') {
        awaited?.answer.reject(fromFailure(message.failure));
      }
    }
  }

  private async _answer(
    id: string,
    topic: string,
    body: unknown
  ): Promise<void> {
    this._post({ type: 'accepted', id });
    try {
      const answer = await this._handlers.get(topic)?.(body);
      this._post({ type: 'answer', id, body: answer });
    } catch (error) {
      this._post({ type: 'failure', id, failure: toFailure(error) });
    }
  }

  private _post(message: Message): void {
    this._channel.postMessage(message);
  }

  private _awaited = new Map<string, IAwaited>();
  private _channel: BroadcastChannel;
  private _handlers = new Map<string, (body: unknown) => unknown>();
}

function lostTab(): ToolError {
  return new ToolError(
    'SERVER_ERROR',
    `Another browser tab that this call needed closed or reloaded during the call. The call may have taken effect, and a kernel may still be running it: read the document before you repeat it.`
  );
}
