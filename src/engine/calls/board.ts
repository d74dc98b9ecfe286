import type { Fields } from '../core/errors';
import { assertActionAllowed, commandOf } from '../guardrails/actions';
import { assertCommandListed } from '../guardrails/commands';
import type { IPolicy } from '../guardrails/policy';
import { passes } from '../guardrails/policy';
import { TOOLS } from '../tools';
import type { ICallBoard } from '../tools/services';
import { assertOtherJobsAllowed } from './authorize';
import type { CallTable } from './pendingCalls';
import type { Dialogs } from '../../hosts/page/dialogs/dialogs';
import type { Router } from '../../hosts/page/tabs/router';

/** The tools' view of other calls, in this tab and forwarded from it. */
export class CallBoard implements ICallBoard {
  constructor(
    private _calls: CallTable,
    private _dialogs: Dialogs,
    private _router: Router,
    private _policy: () => IPolicy
  ) {}

  pending(): Fields[] {
    const forwarded = [...this._router.pending].map(
      ([pendingId, { tool }]) => ({ pendingId, tool })
    );
    return [...this._calls.describe(), ...forwarded];
  }

  dialogs(): Fields[] {
    const forwarded = [...this._router.pending].flatMap(
      ([pendingId, { dialog }]) =>
        dialog ? { ...(dialog as Fields), pendingId } : []
    );
    return [...this._dialogs.describe(), ...forwarded];
  }

  answerDialog(button: string | number, dialogId?: string): string | undefined {
    return this._dialogs.answer(button, dialogId)?.id;
  }

  ownCommands(): string[] {
    const policy = this._policy();
    return TOOLS.filter(
      tool =>
        tool.optional &&
        passes(() => {
          assertActionAllowed(policy, tool);
          assertOtherJobsAllowed(policy, tool, {});
          assertCommandListed(policy, commandOf(tool.name));
        })
    ).map(tool => commandOf(tool.name));
  }
}
