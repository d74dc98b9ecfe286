import { PromiseDelegate } from '@lumino/coreutils';

import { within } from '../../../engine/core/async';
import type { ErrorCode } from '../../../engine/core/errors';
import { messageOf, ToolError } from '../../../engine/core/errors';
import type { Claims } from './claims';
import { nextTabScopedId, tabId, tabOf } from './tabId';

/** A request that a tab has not begun by then is dropped, never run late. */
const ACCEPT_MS = 4000;
const TRANSIT_MS = 1000;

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
  | { type: 'failure'; id: string; code: ErrorCode; text: string }
  | { type: 'notice'; topic: string };

interface IAwaited {
  accepted: PromiseDelegate<true>;
  answer: PromiseDelegate<{ body: unknown }>;
}

/** Requests between the tabs of one Jupyter. Each runs at most once. */
export class TabChannel {
  constructor(
    scope: string,
    private _claims: Claims
  ) {
    this._channel = new BroadcastChannel(`jupyter-webmcp ${scope}`);
    this._channel.onmessage = (event: MessageEvent<Message>): void =>
      void this._receive(event.data);
  }

  serve<Body>(topic: string, handler: (body: Body) => unknown): void {
    this._handlers.set(topic, body => handler(body as Body));
  }

  /** Runs the topic's handler in every other tab. */
  notify(topic: string): void {
    this._post({ type: 'notice', topic });
  }

  /** `answerMs` is how long the other tab's handler may take. */
  async request<Answer>(
    tab: string,
    topic: string,
    body: unknown,
    answerMs: number
  ): Promise<Answer> {
    const id = nextTabScopedId();
    const accepted = new PromiseDelegate<true>();
    const answer = new PromiseDelegate<{ body: unknown }>();
    const watch = new AbortController();
    this._awaited.set(id, { accepted, answer });
    this._claims.whenClosed(tab, watch.signal, () =>
      answer.reject(lostTab('closed or reloaded during the call'))
    );
    try {
      const expires = Date.now() + ACCEPT_MS;
      this._post({ type: 'request', id, to: tab, topic, body, expires });
      const began = Promise.race([accepted.promise, answer.promise]);
      if (!(await within(began, ACCEPT_MS + TRANSIT_MS))) {
        throw new ToolError(
          'SERVER_ERROR',
          'The other browser tab that holds this document is frozen or busy, and did not take the call. Ask the user to show or close that tab, then read the document before you repeat the call.'
        );
      }
      const reply = await within(answer.promise, answerMs + ACCEPT_MS);
      if (!reply) {
        throw lostTab('stopped responding during the call');
      }
      return reply.body as Answer;
    } finally {
      watch.abort();
      this._awaited.delete(id);
    }
  }

  private async _receive(message: Message): Promise<void> {
    if (message.type === 'notice') {
      await this._handlers.get(message.topic)?.(undefined);
    } else if (message.type === 'request') {
      if (message.to === tabId && Date.now() <= message.expires) {
        await this._answer(message.id, message.topic, message.body);
      }
    } else if (tabOf(message.id) === tabId) {
      const awaited = this._awaited.get(message.id);
      if (message.type === 'accepted') {
        awaited?.accepted.resolve(true);
      } else if (message.type === 'answer') {
        awaited?.answer.resolve(message);
      } else {
        awaited?.answer.reject(new ToolError(message.code, message.text));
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
      const code = error instanceof ToolError ? error.code : 'INTERNAL_ERROR';
      this._post({ type: 'failure', id, code, text: messageOf(error) });
    }
  }

  private _post(message: Message): void {
    this._channel.postMessage(message);
  }

  private _awaited = new Map<string, IAwaited>();
  private _channel: BroadcastChannel;
  private _handlers = new Map<string, (body: unknown) => unknown>();
}

function lostTab(what: string): ToolError {
  return new ToolError(
    'SERVER_ERROR',
    `The other browser tab that holds this document ${what}. The call may have taken effect, and a kernel may still be running it: read the document before you repeat it.`
  );
}
