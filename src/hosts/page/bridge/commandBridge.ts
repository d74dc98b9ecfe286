import type { CommandRegistry } from '@lumino/commands';
import type { ReadonlyPartialJSONObject } from '@lumino/coreutils';

import type { ICall } from '../../../engine/call';
import type { Fields } from '../../../engine/core/errors';
import { messageOf, ToolError } from '../../../engine/core/errors';
import { didYouMean, nearest } from '../../../engine/core/suggest';
import { excerpt } from '../../../engine/core/text';
import type { IAction } from '../../../engine/guardrails/actions';
import { AI_COMMANDS } from '../../../engine/guardrails/actions';
import { leavesFocusAlone } from '../../../engine/guardrails/commandLists';
import type { ICommandSetting } from '../../../engine/guardrails/commands';
import { assertCommandAllowed } from '../../../engine/guardrails/commands';
import type { IPolicy } from '../../../engine/guardrails/policy';
import { passes } from '../../../engine/guardrails/policy';
import type { CommandChecks } from '../../../engine/commands/commandChecks';
import { describeValue } from './describeValue';
import type { FocusGuard } from './focusGuard';
import { IN_BACKGROUND } from './focusGuard';
import type { Restrictions } from '../../../engine/commands/restrictions';

export interface ICommandInfo {
  id: string;
  label?: string;
  caption?: string;
}

/** The only door through which an agent's choice of Jupyter command runs. */
export class CommandBridge {
  constructor(
    private _commands: CommandRegistry,
    private _actions: readonly IAction[],
    private _restrictions: Restrictions,
    private _checks: CommandChecks,
    private _focus: FocusGuard
  ) {}

  /** The commands that the guardrails let through. */
  allowed(policy: IPolicy): ICommandInfo[] {
    const setting = this._setting(policy);
    return this._commands
      .listCommands()
      .filter(id => passes(() => assertCommandAllowed(setting, id)))
      .map(id => this.describe(id));
  }

  describe(id: string): ICommandInfo {
    const text = (kind: 'label' | 'caption'): string | undefined => {
      try {
        return this._commands[kind](id) || undefined;
      } catch {
        // Some labels cannot be made without the command's arguments.
        return undefined;
      }
    };
    const [label, caption] = [text('label'), text('caption')];
    return { id, label, caption: caption === label ? undefined : caption };
  }

  /** The JSON Schema that a command gives for its arguments, if it has any. */
  async argumentsOf(id: string): Promise<Fields | undefined> {
    const description = await this._commands.describedBy(id).catch(() => null);
    const schema = description?.args as Fields | null | undefined;
    return Object.keys(schema?.properties ?? {}).length ? schema! : undefined;
  }

  async execute(
    call: Pick<ICall, 'policy'>,
    id: string,
    args: Fields
  ): Promise<Fields> {
    if (!this._commands.hasCommand(id)) {
      const known = this.allowed(call.policy).map(command => command.id);
      throw new ToolError(
        'NOT_FOUND',
        `There is no command "${excerpt(id)}". ` +
          didYouMean(nearest(id, known), 'list_all_commands finds commands.')
      );
    }
    const assertAllowed = async (): Promise<void> => {
      await this._restrictions.checkOpenTexts();
      assertCommandAllowed(this._setting(call.policy), id, args);
    };
    await assertAllowed();
    if (!leavesFocusAlone(id)) {
      await this._focus.waitForPause(id);
      // The settings may have changed during the wait.
      await assertAllowed();
    }
    await this._restrictions.assertNoneNamed(args);
    const checked = await this._checks.check(call.policy, id, args);
    const { result, heldBack } = await this._focus.run(() =>
      this._run(id, checked as ReadonlyPartialJSONObject)
    );
    await this._checks.finish(id, checked);
    const isWrapped = id.startsWith(AI_COMMANDS);
    return {
      result: describeValue(
        isWrapped ? withoutEcho(result as Fields, checked) : result
      ),
      ...(heldBack && IN_BACKGROUND)
    };
  }

  private async _run(
    id: string,
    args: ReadonlyPartialJSONObject
  ): Promise<unknown> {
    const failed = (cause: string): ToolError =>
      new ToolError('COMMAND_FAILED', `${id} ${excerpt(cause, 1000)}`);
    let result: unknown;
    try {
      if (!this._commands.isEnabled(id, args)) {
        throw failed(
          'is disabled just now. It may need a certain document in front (open_document) or other arguments.'
        );
      }
      result = await this._commands.execute(id, args);
    } catch (error) {
      throw error instanceof ToolError
        ? error
        : failed(`failed: ${messageOf(error)}`);
    }
    const { success, error, message } = (result ?? {}) as Fields;
    if (success === false) {
      throw failed(
        `failed: ${JSON.stringify(describeValue(error ?? message))}`
      );
    }
    return result;
  }

  private _setting(policy: IPolicy): ICommandSetting {
    const restricted = this._restrictions.anyOpen;
    return { policy, actions: this._actions, restricted };
  }
}

/** The commands of jupyterlab-ai-commands repeat their arguments, twice. */
function withoutEcho(result: Fields, args: Fields): Fields {
  return Object.fromEntries(
    Object.entries(result).filter(
      ([key, value]) => key !== 'message' && value !== args[key]
    )
  );
}
