import type { ActivityState } from '../../engine/activity/activityState';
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
import { remote } from '../../engine/ports/remote';
import type { IState } from '../../engine/ports/state';
import { nextTabScopedId, tabId } from './tabs/tabId';

export const START_SECONDS = 20;
/** What the engine may take beyond a call's wait, to draw figures and to ask windows. */
const SLACK_SECONDS = LIMITS.figureSeconds + 15;

/** A way to the engine: to the keeper, or to the tab that runs it. */
export interface IEngineRoute {
  send(call: IMethodCall): Promise<unknown>;
  /** Sends an event, if there is an engine that could care. */
  notify(event: EngineEvent): void;
}

export interface IEngineLinkParts {
  activity: ActivityState;
  /** Resolves when the settings have loaded and the page has its documents back. */
  ready: Promise<unknown>;
  route: IEngineRoute;
  state: IState;
}

/** The one engine, as this page uses it. */
export class EngineLink {
  constructor(private _parts: IEngineLinkParts) {}

  /** This page's copy of what agents have done. */
  get activity(): ActivityState {
    return this._parts.activity;
  }

  readonly owner = remote<IOwnerActions>(({ path, args }) =>
    this._parts.route.send({ path: ['owner', ...path], args })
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
        cancel();
        throw new ToolError(
          'SERVER_ERROR',
          'The Jupyter server, or another browser tab, stopped responding during the call. The call may have taken effect, and a kernel may still be running it: read the document before you repeat it.'
        );
      }
      return reply;
    } catch (error) {
      return { result: failedResult(error) };
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  notify(event: EngineEvent): void {
    this._parts.route.notify(event);
  }

  private _engine = remote<IEngine>(call => this._parts.route.send(call));
}
