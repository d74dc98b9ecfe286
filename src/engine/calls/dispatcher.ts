import type { Activity, ILogEntry } from '../activity/activity';
import { within } from '../core/async';
import { boundResult } from '../core/bound';
import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { mask } from '../core/secrets';
import { characterStart, excerpt } from '../core/text';
import type { IPolicy } from '../guardrails/policy';
import { nextTabScopedId } from '../../hosts/page/tabs/tabId';
import type { IPage } from '../tools/services';
import { preloadResultCode } from '../tools/preload';
import { Follow } from '../tools/tool';
import type { IAdmitted } from './authorize';
import { admit, assertOpen, toolNamed } from './authorize';
import { Call } from './call';
import type { ICaller, IReply } from './caller';
import type { CallTable } from './pendingCalls';
import type { Dialogs } from '../../hosts/page/dialogs/dialogs';
import { imagesOf } from '../../hosts/page/figures/images';
import type { ToolRegistry } from '../../hosts/page/tools/registry';
import { failure, outcomeOf } from './failure';
import type { Router } from '../../hosts/page/tabs/router';

const LOGGED_CODE_LENGTH = 2000;
const AGENT_NAME_LENGTH = 40;
/** Enough to get a call under way, or to answer a dialog, under `timeout: 0`. */
const SHORTEST_WAIT_SECONDS = 0.05;

export interface IDispatcherServices {
  activity: Activity;
  calls: CallTable;
  dialogs: Dialogs;
  page: IPage;
  policy: () => IPolicy;
  registry: ToolRegistry;
  /** Resolves when the settings have loaded and the page has its documents back. */
  ready: Promise<unknown>;
  router: Router;
}

/** The one path of every call: validate, guard, route, run, wait, bound. */
export class Dispatcher {
  constructor(private _services: IDispatcherServices) {
    _services.router.serve(({ name, args, caller }) =>
      this.call(name, args, caller)
    );
  }

  /** Never rejects, and settles within the caller's wait. */
  async call(name: string, input: unknown, caller: ICaller): Promise<IReply> {
    const { activity, policy } = this._services;
    const entry: ILogEntry = {
      id: nextTabScopedId(),
      tool: excerpt(name),
      agent: excerpt(caller.agent, AGENT_NAME_LENGTH),
      startedAt: Date.now()
    };
    activity.record(entry);
    preloadResultCode();
    const reply = await this._dispatch(name, input, caller, entry).catch(
      (error): IReply => ({ result: failure(error) })
    );
    if (reply.result.pendingId !== entry.id) {
      this._log(entry, reply.result);
    }
    try {
      return {
        ...reply,
        result: boundResult(reply.result, policy().maxResultLength)
      };
    } catch (error) {
      // Another extension's result may not be JSON.
      return { result: failure(error) };
    }
  }

  private async _dispatch(
    name: string,
    input: unknown,
    caller: ICaller,
    entry: ILogEntry
  ): Promise<IReply> {
    const { activity, calls, dialogs, policy, ready, registry, router } =
      this._services;
    const longest = caller.maxWait ?? policy().executionTimeout;
    if (
      !(await within(
        ready.then(() => true),
        Math.max(longest, 20) * 1000
      ))
    ) {
      throw new ToolError(
        'SERVER_ERROR',
        'The Jupyter page is still starting, so nothing was done. Repeat the call.'
      );
    }
    assertOpen(policy(), activity.paused);
    const admitted = admit(policy(), toolNamed(name, registry.callable), input);
    const { tool, args } = admitted;
    describe(entry, admitted);
    const asked =
      typeof args.timeout === 'number' && tool.target
        ? args.timeout
        : undefined;
    const wait = Math.min(asked ?? caller.defaultWait ?? longest, longest);
    const secondsLeft = (): number =>
      Math.max(
        wait - (Date.now() - entry.startedAt) / 1000,
        SHORTEST_WAIT_SECONDS
      );
    const key = tool.runsOnce
      ? JSON.stringify([
          entry.agent,
          tool.name,
          { ...args, timeout: undefined }
        ])
      : undefined;
    const tab = caller.forwarded
      ? undefined
      : await router.tabFor(tool, args, dialogs.describe().length > 0);
    // The first call may be here although its document has moved to another tab.
    const twin = key && calls.twinOf(key);
    if (twin) {
      return this._report(twin, caller);
    }
    if (tab) {
      const reply = await router.forward(
        tab,
        { name: tool.name, args, caller },
        secondsLeft()
      );
      if (caller.signal?.aborted && reply.result.status !== 'pending') {
        calls.keepUncollected(
          new Call(tool, entry, caller, policy),
          reply.result
        );
      }
      return reply;
    }
    let call = this._start(admitted, entry, caller, key);
    await call.wait(secondsLeft(), caller.signal);
    if (call.follows) {
      call = calls.get(call.follows);
      await call.wait(secondsLeft(), caller.signal);
    }
    return this._report(call, caller);
  }

  private _start(
    { tool, args }: IAdmitted,
    entry: ILogEntry,
    caller: ICaller,
    key?: string
  ): Call {
    const { calls, dialogs, page, policy } = this._services;
    const call = new Call(tool, entry, caller, policy);
    calls.add(call, key);
    const work = async (): Promise<Fields> => {
      const outcome = await tool.handler(args, call, page);
      await dialogs.settled(call);
      if (outcome instanceof Follow) {
        call.follows = outcome.pendingId;
      }
      return { success: true, ...outcome };
    };
    void work()
      .catch(failure)
      .then(result => {
        call.settle(result);
        calls.retire(call);
        if (call.detached) {
          this._log(entry, result);
        }
      });
    return call;
  }

  private async _report(call: Call, caller: ICaller): Promise<IReply> {
    const { result } = call;
    const listening = !caller.signal?.aborted;
    call.known = listening;
    if (!result) {
      call.detached = true;
      const dialog = this._services.dialogs.before(call);
      const message = dialog
        ? 'A dialog is open. Use answer_dialog, or let the user answer it.'
        : 'Still working.';
      // Output that is reported to nobody would be missing from the next report.
      const progress = listening ? await call.progress?.() : undefined;
      const pending = {
        status: 'pending',
        pendingId: call.id,
        tool: call.tool.name
      };
      return { result: { ...pending, message, ...progress, dialog } };
    }
    const figures = caller.images ? (call.figures?.() ?? []) : [];
    if (figures.length === 0) {
      return { result };
    }
    const { images, omitted } = await imagesOf(figures);
    return {
      result: {
        ...result,
        imagesOmitted: omitted.length ? omitted : undefined
      },
      images
    };
  }

  private _log(entry: ILogEntry, result: Fields): void {
    entry.outcome = outcomeOf(result);
    entry.endedAt = Date.now();
    this._services.activity.announce();
  }
}

function describe(entry: ILogEntry, { tool, args }: IAdmitted): void {
  const text = (value: unknown): string | undefined =>
    typeof value === 'string'
      ? mask(value.slice(0, characterStart(value, LOGGED_CODE_LENGTH)))
      : undefined;
  entry.tool = tool.name;
  const path = args.notebookPath ?? args.filePath ?? args.path;
  entry.path = typeof path === 'string' ? path : undefined;
  entry.cellId = text(args.cellId);
  entry.detail = text(args.code ?? args.command_id);
}
