import type { Fields } from '../../../engine/core/errors';
import { LIMITS } from '../../../engine/core/limits';
import type { TabChannel } from './channel';
import type { Claims } from './claims';
import { tabId, tabOf } from './tabId';
import type { ITool } from '../../../engine/tools/tool';
import type { ICaller, IReply } from '../../../engine/calls/caller';

const TOPIC = 'call';
const LEAVES_DIALOG_OPEN = ['BLOCKED', 'INVALID_ARGUMENT'];

export interface IForwardedCall {
  name: string;
  args: Fields;
  caller: ICaller;
}

/** Carries a whole call to the tab that holds its document, kernel or dialog. */
export class Router {
  constructor(
    private _claims: Claims,
    private _channel: TabChannel
  ) {}

  /** The pending results of calls that went to other tabs, by `pendingId`. */
  readonly pending = new Map<string, Fields>();

  serve(handler: (call: IForwardedCall) => Promise<IReply>): void {
    this._channel.serve(TOPIC, handler);
  }

  /** The other tab that the call belongs in, if any. */
  async tabFor(
    tool: ITool,
    args: Fields,
    hasDialogs: boolean
  ): Promise<string | undefined> {
    const target = tool.target?.(args);
    if (target !== undefined) {
      return this._claims.holderOf(target);
    }
    const asking = [...this.pending].findLast(
      ([, result]) => result.dialog
    )?.[0];
    const id = {
      wait_for_result: args.pendingId,
      answer_dialog: args.dialogId ?? (hasDialogs ? undefined : asking)
    }[tool.name] as string | undefined;
    const tab = id === undefined ? tabId : tabOf(id);
    if (tab !== tabId && (await this._claims.isOpen(tab))) {
      return tab;
    }
    this.pending.delete(id ?? '');
    return undefined;
  }

  async forward(
    tab: string,
    call: IForwardedCall,
    seconds: number
  ): Promise<IReply> {
    const { agent, images } = call.caller;
    const caller = {
      agent,
      images,
      defaultWait: seconds,
      maxWait: seconds,
      forwarded: true
    };
    const reply = await this._channel.request<IReply>(
      tab,
      TOPIC,
      { ...call, caller },
      (seconds + (images ? LIMITS.figureSeconds : 0)) * 1000
    );
    const { result } = reply;
    for (const [id, { dialog }] of this.pending) {
      const answered =
        call.name === 'answer_dialog' && dialog && tabOf(id) === tab;
      if (
        id === call.args.pendingId ||
        (answered && !LEAVES_DIALOG_OPEN.includes(result.code as string))
      ) {
        this.pending.delete(id);
      }
    }
    if (result.status === 'pending') {
      const { tool, dialog } = result;
      this.pending.set(result.pendingId as string, { tool, dialog });
    }
    if (call.name === 'open_document' && result.success) {
      result.note ??=
        'It is shown in another browser tab, which the user may have to switch to.';
    }
    return reply;
  }
}
