import type { Activity } from '../activity/activity';
import type { ILogEntry } from '../activity/activityState';
import { within } from '../core/async';
import { boundResult } from '../core/bound';
import type { Fields } from '../core/errors';
import { failedResult, hasCode } from '../core/errors';
import { LIMITS } from '../core/limits';
import { mask } from '../core/secrets';
import { characterStart, excerpt } from '../core/text';
import type { IHost } from '../host';
import type { ICaller, IReply } from '../ports/engine';
import type { IServices } from '../tools/services';
import { Follow } from '../tools/tool';
import type { IAuthorized } from './authorize';
import { assertNotPaused, assertUsable, authorizeCall } from './authorize';
import { Call } from './call';
import type { Dialogs } from './dialogs';
import { hashesIn, withoutHashes } from './hashes';
import type { PendingCalls } from './pendingCalls';
import { withServerNews } from './serverNews';

const LOGGED_CODE_LENGTH = 2000;
const AGENT_NAME_LENGTH = 40;
/** Enough to get a call under way, or to answer a dialog, under `timeout: 0`. */
const SHORTEST_WAIT_SECONDS = 0.05;
/** How long a window may take to say what text it has, or to begin drawing. */
const WINDOW_SECONDS = 5;

export interface IDispatcherParts {
  activity: Activity;
  dialogs: Dialogs;
  host: IHost;
  pending: PendingCalls;
  services: IServices;
}

/** One request, which ends when its caller is answered. Its call may go on. */
interface IRequest {
  id: string;
  caller: ICaller;
  /** Aborts when the caller stops listening. */
  signal: AbortSignal;
  startedAt: number;
}

/** The one path of every call: authorize, run, wait, bound. */
export class Dispatcher {
  constructor(private _parts: IDispatcherParts) {}

  /** Never rejects, and settles within the caller's wait. */
  async call(name: string, input: unknown, given: ICaller): Promise<IReply> {
    const { activity, host } = this._parts;
    const caller = { ...given, agent: excerpt(given.agent, AGENT_NAME_LENGTH) };
    const id = `${host.id}-${++this._lastNumber}`;
    const { agent, requestId = id } = caller;
    const listening = new AbortController();
    const startedAt = Date.now();
    this._listening.set(requestId, listening);
    activity.addCall({ id, tool: excerpt(name), agent, startedAt });
    const request = { id, caller, signal: listening.signal, startedAt };
    const reply = await this._dispatch(name, input, request).catch(
      (error): IReply => ({ result: this._bound(failedResult(error)) })
    );
    this._listening.delete(requestId);
    if (reply.result.pendingId !== id) {
      this._logOutcome(id, reply.result);
    }
    return reply;
  }

  cancel(requestId: string): void {
    this._listening.get(requestId)?.abort();
  }

  private async _dispatch(
    name: string,
    input: unknown,
    request: IRequest
  ): Promise<IReply> {
    const { activity, host, pending } = this._parts;
    const { id, caller, signal } = request;
    const { state } = host;
    await within(state.settled(), WINDOW_SECONDS * 1000);
    assertUsable(state.policy);
    assertNotPaused(state.paused);
    const window = caller.windowId
      ? host.windows.get(caller.windowId)
      : undefined;
    const authorized = await authorizeCall(state.policy, name, input, window);
    const { tool, args } = authorized;
    const own = new Call(id, authorized, caller, window, { activity, state });
    const entry = entryOf(authorized);
    own.path = entry.path;
    activity.updateCall(id, entry);
    const key = tool.runsOnce
      ? JSON.stringify([
          caller.agentId,
          caller.agent,
          tool.name,
          { ...args, timeout: 0 }
        ])
      : undefined;
    // With no such call nothing is awaited, so of two at once the second finds the first.
    const earlier = key ? pending.withKey(key) : [];
    const first = earlier.length ? await retried(earlier, caller) : undefined;
    if (first) {
      return this._report(first, request);
    }
    this._start(own, args, key);
    const secondsLeft = deadlineOf(request, own, args.timeout);
    await own.wait(secondsLeft(), signal);
    own.wasAnswered = true;
    const call = own.follows ? pending.get(own.follows) : own;
    if (call !== own) {
      await call.wait(secondsLeft(), signal);
    }
    return this._report(call, request);
  }

  private _start(call: Call, args: Fields, key?: string): void {
    const { pending, services } = this._parts;
    pending.add(call, key);
    const work = async (): Promise<Fields> => {
      const outcome = await call.tool.handler(args, call, services);
      if (outcome instanceof Follow) {
        call.follows = outcome.pendingId;
      }
      return { success: true, ...outcome };
    };
    void work()
      .catch(failedResult)
      .then(result => {
        call.settle(services.saves.withNotes(result, call, call.path));
        pending.retire(call);
        if (call.isCollectable) {
          this._logOutcome(call.id, result);
        }
      });
  }

  private async _report(call: Call, request: IRequest): Promise<IReply> {
    const { caller, signal } = request;
    if (!call.result) {
      call.isCollectable = true;
      call.wasReported = !signal.aborted;
      return { result: this._bound(await this._pendingResult(call, request)) };
    }
    const result = await withServerNews(call.result, this._parts.host.storage);
    const drawing = caller.images ? call.images?.() : undefined;
    const seconds = LIMITS.figureSeconds + WINDOW_SECONDS;
    const drawn = drawing && (await within(drawing, seconds * 1000));
    const isOwn = (caller.agentId ?? request.id) === call.agentId;
    const whole = {
      ...(isOwn ? result : withoutHashes(result)),
      imagesOmitted: drawn?.omitted.length ? drawn.omitted : undefined
    };
    const bounded = this._bound(whole);
    call.wasReported = !signal.aborted;
    if (signal.aborted) {
      this._parts.pending.keep(call);
    } else if (isOwn) {
      call.delivered({
        hashes: hashesIn(bounded),
        isWhole: !bounded.truncated
      });
    }
    return { result: bounded, images: drawn?.images };
  }

  private async _pendingResult(
    call: Call,
    { signal }: IRequest
  ): Promise<Fields> {
    const dialog = await this._parts.dialogs.inTheWayOf(call);
    // Output that is reported to nobody would be missing from the next report.
    const progress = signal.aborted ? undefined : await call.progress?.();
    return {
      status: 'pending',
      pendingId: call.id,
      tool: call.tool.name,
      message: dialog
        ? 'A dialog is open. Use answer_dialog, or let the user answer it.'
        : 'Still working.',
      ...progress,
      dialog
    };
  }

  private _bound(result: Fields): Fields {
    return boundResult(result, this._parts.host.state.policy.maxResultLength);
  }

  private _logOutcome(id: string, result: Fields): void {
    const outcome = result.success ? 'success' : (result.code ?? result.status);
    this._parts.activity.updateCall(id, {
      outcome: outcome as string,
      endedAt: Date.now()
    });
  }

  private _lastNumber = 0;
  private _listening = new Map<string, AbortController>();
}

/**
 * A retry is the same agent, the same call and the same text. Where agents
 * cannot be told apart, a caller that is still waiting must be another one.
 */
async function retried(
  earlier: Call[],
  { agentId, anonymous = !agentId }: ICaller
): Promise<Call | undefined> {
  for (const call of earlier.filter(each => each.wasAnswered || !anonymous)) {
    // When in doubt, nothing runs twice.
    const asking = call
      .isCurrent?.()
      .catch(error => hasCode(error, 'SERVER_ERROR'));
    if ((asking && (await within(asking, WINDOW_SECONDS * 1000))) ?? true) {
      return call;
    }
  }
  return undefined;
}

/** Gives the seconds that the caller will still wait. */
function deadlineOf(
  { caller, startedAt }: IRequest,
  { longestWait, tool }: Call,
  timeout: unknown
): () => number {
  // Another extension's `timeout` means something else.
  const isOurs = typeof timeout === 'number' && tool.takesTimeout;
  const asked = isOurs ? timeout : caller.defaultWait;
  const wait = Math.min(asked ?? longestWait, longestWait);
  return () =>
    Math.max(wait - (Date.now() - startedAt) / 1000, SHORTEST_WAIT_SECONDS);
}

function entryOf({ tool, args }: IAuthorized): Partial<ILogEntry> {
  const text = (value: unknown): string | undefined =>
    typeof value === 'string'
      ? mask(value.slice(0, characterStart(value, LOGGED_CODE_LENGTH)))
      : undefined;
  const path = args.notebookPath ?? args.filePath ?? args.path;
  return {
    tool: tool.name,
    path: typeof path === 'string' ? path : undefined,
    cellId: text(args.cellId),
    detail: text(args.code ?? args.command_id)
  };
}
