import type {
  ActivityState,
  ActivityUpdate
} from '../../../engine/activity/activityState';
import { ToolError } from '../../../engine/core/errors';
import type { EngineEvent, IEngine } from '../../../engine/ports/engine';
import type { IMethodCall } from '../../../engine/ports/remote';
import { invoke } from '../../../engine/ports/remote';
import { WindowFrozen, WindowGone } from '../../../engine/ports/windows';
import type { IEngineRoute } from '../engineLink';
import type { TabChannel } from './channel';
import type { Claims } from './claims';
import { tabId } from './tabId';

const ENGINE_TOPIC = 'engine';
const ACTIVITY_TOPIC = 'activity';
const MOST_ATTEMPTS = 5;

export interface ITabRouteParts {
  activity: ActivityState;
  channel: TabChannel;
  claims: Claims;
  /** Starts the engine in this page. It must do nothing more once `term` aborts. */
  start(
    term: AbortSignal,
    history: ActivityUpdate[],
    publish: (updates: ActivityUpdate[]) => void
  ): Promise<IEngine>;
}

/**
 * The way to the engine where there is no keeper. The first tab to need it starts it,
 * and the others send their calls there. If that tab goes or freezes, the next takes over.
 */
export class TabRoute implements IEngineRoute {
  constructor(private _parts: ITabRouteParts) {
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

  /** An event starts no engine, unless an earlier one has left something to keep true. */
  notify(event: EngineEvent): void {
    const send = async (): Promise<void> => {
      if (
        this._local ||
        this._otherTab ||
        this._parts.activity.log.length ||
        (await this._parts.claims.engineTab())
      ) {
        await this.send({ path: ['notify'], args: { 0: event } });
      }
    };
    send().catch(() => undefined);
  }

  async send(call: IMethodCall): Promise<unknown> {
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
        if (!(error instanceof WindowFrozen || error instanceof WindowGone)) {
          throw error;
        }
        // Only an agent or the user, who are waiting, may take the engine from a busy tab.
        if (error instanceof WindowFrozen && call.path[0] === 'notify') {
          throw error;
        }
        steal = error instanceof WindowFrozen;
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
      this._parts.activity.snapshot(),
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
          this._parts.activity.apply({ type: 'abandon' });
        });
      }
    }
    updates.forEach(update => this._parts.activity.apply(update));
  }

  private _election?: Promise<string | undefined>;
  private _local?: Promise<IEngine>;
  /** The engine's tab as last heard from, if that is another. */
  private _otherTab?: string;
  private _watch = new AbortController();
}
