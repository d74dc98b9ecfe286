import type { ActivityUpdate } from '../../engine/activity/activityState';
import { ActivityState } from '../../engine/activity/activityState';
import { within } from '../../engine/core/async';
import { failedResult, ToolError } from '../../engine/core/errors';
import { LIMITS } from '../../engine/core/limits';
import type {
  EngineEvent,
  ICaller,
  IEngine,
  IOwnerActions,
  IReply
} from '../../engine/ports/engine';
import type { IMethodCall } from '../../engine/ports/remote';
import { invoke, remote } from '../../engine/ports/remote';
import type { IState } from '../../engine/ports/state';
import { WindowGone } from '../../engine/ports/windows';
import type { TabChannel } from './tabs/channel';
import { lostTab, TabFrozen } from './tabs/channel';
import type { Claims } from './tabs/claims';
import { nextTabScopedId, tabId } from './tabs/tabId';

const ENGINE_TOPIC = 'engine';
const ACTIVITY_TOPIC = 'activity';
const MOST_ATTEMPTS = 5;
const START_SECONDS = 20;
/** What the engine may take beyond a call's wait, to draw figures and to ask windows. */
const SLACK_SECONDS = LIMITS.figureSeconds + 15;

export interface IEngineLinkParts {
  channel: TabChannel;
  claims: Claims;
  /** Resolves when the settings have loaded and the page has its documents back. */
  ready: Promise<unknown>;
  state: IState;
  /** Starts the engine in this page. It must do nothing more once `term` aborts. */
  start(
    term: AbortSignal,
    history: ActivityUpdate[],
    publish: (updates: ActivityUpdate[]) => void
  ): Promise<IEngine>;
}

/**
 * This page's way to the one engine. The first tab to need it starts it, and the
 * others send their calls there. If that tab goes or freezes, the next takes over.
 */
export class EngineLink {
  constructor(private _parts: IEngineLinkParts) {
    const { channel } = _parts;
    channel.serve(ENGINE_TOPIC, async (call: IMethodCall) => {
      const engine = await this._local;
      return engine ? { value: await invoke(engine, call) } : undefined;
    });
    channel.serve(
      ACTIVITY_TOPIC,
      ({ tab, updates }: { tab: string; updates: ActivityUpdate[] }) =>
        this._show(tab, updates)
    );
    void this._catchUp().catch(() => undefined);
  }

  /** This page's copy of what agents have done. */
  readonly activity = new ActivityState();

  readonly owner = remote<IOwnerActions>(({ path, args }) =>
    this._send({ path: ['owner', ...path], args })
  );

  /** Never rejects. `signal` aborts when the caller stops listening; the work goes on. */
  async call(
    name: string,
    input: unknown,
    given: Omit<ICaller, 'windowId' | 'requestId'>,
    signal?: AbortSignal
  ): Promise<IReply> {
    const { ready, state } = this._parts;
    const caller = { ...given, windowId: tabId, requestId: nextTabScopedId() };
    const seconds = (): number =>
      given.maxWait ?? state.policy.executionTimeout;
    const cancel = (): void =>
      void this._engine.cancel(caller.requestId).catch(() => undefined);
    try {
      if (
        !(await within(
          ready.then(() => true),
          Math.max(seconds(), START_SECONDS) * 1000
        ))
      ) {
        throw new ToolError(
          'SERVER_ERROR',
          'The Jupyter page is still starting, so nothing was done. Repeat the call.'
        );
      }
      const calling = this._engine.call(name, input, caller);
      if (signal?.aborted) {
        cancel();
      }
      signal?.addEventListener('abort', cancel);
      const reply = await within(calling, (seconds() + SLACK_SECONDS) * 1000);
      if (!reply) {
        throw lostTab('stopped responding');
      }
      return reply;
    } catch (error) {
      return { result: failedResult(error) };
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** An event starts no engine, unless an earlier one has left something to keep true. */
  notify(event: EngineEvent): void {
    const send = async (): Promise<void> => {
      if (
        this._local ||
        this._otherTab ||
        this.activity.log.length ||
        (await this._parts.claims.engineTab())
      ) {
        await this._engine.notify(event);
      }
    };
    send().catch(() => undefined);
  }

  private async _send(call: IMethodCall): Promise<unknown> {
    const { channel } = this._parts;
    let steal = false;
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const tab = this._local
        ? tabId
        : (this._otherTab ?? (await this._elect(steal)));
      const engine = tab === tabId ? await this._local : undefined;
      if (engine) {
        return invoke(engine, call);
      }
      try {
        const answer =
          tab && tab !== tabId
            ? await channel.request<{ value: unknown } | undefined>(
                tab,
                ENGINE_TOPIC,
                call
              )
            : undefined;
        if (answer) {
          return answer.value;
        }
      } catch (error) {
        // In both cases that tab never began the call, and never will.
        if (!(error instanceof TabFrozen || error instanceof WindowGone)) {
          throw error;
        }
        // Only an agent or the user, who are waiting, may take the engine from a busy tab.
        if (error instanceof TabFrozen && call.path[0] === 'notify') {
          throw error;
        }
        steal = error instanceof TabFrozen;
      }
      this._otherTab = undefined;
    }
    throw new ToolError(
      'SERVER_ERROR',
      'No browser tab took the call, so nothing was done. Repeat it.'
    );
  }

  /** Gives the engine's tab. Calls share one election, and so keep their order. */
  private _elect(steal: boolean): Promise<string | undefined> {
    const { claims } = this._parts;
    const elect = async (): Promise<string | undefined> => {
      const tab = steal ? undefined : await claims.engineTab();
      const term = tab ? undefined : await claims.claimEngine(steal);
      if (term) {
        this._startHere(term);
      }
      return term ? tabId : tab;
    };
    return (this._election ??= elect().finally(
      () => (this._election = undefined)
    ));
  }

  private _startHere(term: AbortController): void {
    const { channel } = this._parts;
    this._watch.abort();
    const publish = (updates: ActivityUpdate[]): void => {
      if (!term.signal.aborted) {
        this._show(tabId, updates);
        channel.notify(ACTIVITY_TOPIC, { tab: tabId, updates });
      }
    };
    this._local = this._parts.start(
      term.signal,
      this.activity.snapshot(),
      publish
    );
    term.signal.addEventListener('abort', () => (this._local = undefined));
    // Its code may not have loaded, and another call or tab can try again.
    this._local.catch(() => term.abort());
  }

  private async _catchUp(): Promise<void> {
    const { channel, claims } = this._parts;
    const tab = await claims.engineTab();
    const call: IMethodCall = { path: ['activity'], args: {} };
    const answer =
      tab &&
      (await channel.request<{ value: ActivityUpdate[] } | undefined>(
        tab,
        ENGINE_TOPIC,
        call
      ));
    if (answer) {
      this._show(tab, answer.value);
    }
  }

  private _show(tab: string, updates: ActivityUpdate[]): void {
    const other = tab === tabId ? undefined : tab;
    if (other !== this._otherTab) {
      this._otherTab = other;
      this._watch.abort();
      this._watch = new AbortController();
      if (other) {
        this._parts.claims.whenClosed(other, this._watch.signal, () => {
          this._otherTab = undefined;
          this.activity.apply({ type: 'abandon' });
        });
      }
    }
    updates.forEach(update => this.activity.apply(update));
  }

  private _election?: Promise<string | undefined>;
  private _engine = remote<IEngine>(call => this._send(call));
  private _local?: Promise<IEngine>;
  /** The engine's tab as last heard from, if that is another. */
  private _otherTab?: string;
  private _watch = new AbortController();
}
