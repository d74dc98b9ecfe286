import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { didYouMean, nearest } from '../core/suggest';
import { excerpt } from '../core/text';
import type { IAction } from '../guardrails/actions';
import { AI_COMMANDS } from '../guardrails/actions';
import { leavesFocusAlone } from '../guardrails/commandLists';
import { assertCommandAllowed, assertUnfenced } from '../guardrails/commands';
import { passes } from '../guardrails/policy';
import type { ICall } from '../ports/call';
import type { ICommandInfo, ICommands } from '../ports/window';
import { windowOf } from '../ports/call';
import type { CommandChecks } from './commandChecks';
import type { Restrictions } from './restrictions';

/** The only door through which an agent's choice of Jupyter command runs. */
export class Commands {
  constructor(
    private _actions: readonly IAction[],
    private _restrictions: Restrictions,
    private _checks: CommandChecks,
    private _withoutPage?: ICommands
  ) {}

  /** The commands of the caller's page, or else the host's, that the guardrails let through. */
  async allowed(call: ICall): Promise<ICommandInfo[]> {
    const [all = [], restricted] = await Promise.all([
      this._commandsOf(call)?.list(),
      this._isRestricted(call)
    ]);
    return all.filter(({ id }) =>
      passes(() => this._assertAllowed(call, id, restricted))
    );
  }

  async argumentsOf(id: string, call: ICall): Promise<Fields | undefined> {
    return this._commandsOf(call)?.argumentsOf(id);
  }

  async execute(id: string, args: Fields, call: ICall): Promise<Fields> {
    const commands = this._commandsOf(call);
    if (!commands || !(await commands.has(id))) {
      if (!call.window) {
        // Nobody is to be asked to open a page for a command that would be refused there.
        this._assertAllowed(call, id, false, args);
        windowOf(call, excerpt(id));
      }
      const known = (await this.allowed(call)).map(command => command.id);
      throw new ToolError(
        'NOT_FOUND',
        `There is no command "${excerpt(id)}". ` +
          didYouMean(nearest(id, known), 'list_all_commands finds commands.')
      );
    }
    this._assertAllowed(call, id, false, args);
    if (!leavesFocusAlone(id)) {
      await commands.waitForPause(id);
    }
    if (!passes(() => this._assertAllowed(call, id, true))) {
      this._assertAllowed(call, id, await this._isRestricted(call));
    }
    await this._restrictions.assertNoneNamed(args);
    const checked = await this._checks.check(id, args, call);
    // The checks take time, in which the owner may have changed the settings.
    call.assertStillAllowed();
    this._assertAllowed(call, id, false);
    const { result, ...shown } = await commands.run(id, checked, call.id);
    await this._checks.finish(id, checked);
    const isWrapped = id.startsWith(AI_COMMANDS);
    return {
      result: isWrapped ? withoutEcho(result as Fields, checked) : result,
      ...shown
    };
  }

  async runExtensionTool(
    name: string,
    readOnly: boolean,
    args: Fields,
    call: ICall
  ): Promise<Fields> {
    const window = windowOf(call, name);
    const restricted = await this._restrictions.anyOpenIn(window);
    // It knows nothing of the owner's fences; one that only reads can cross the others.
    if (!readOnly || restricted) {
      assertUnfenced(call.policy, restricted, name);
    }
    await this._restrictions.assertNoneNamed(args);
    return window.tools.run(name, args, { id: call.id, agent: call.agent });
  }

  private _commandsOf({ window }: ICall): ICommands | undefined {
    return window?.commands ?? this._withoutPage;
  }

  private async _isRestricted({ window }: ICall): Promise<boolean> {
    return !!window && this._restrictions.anyOpenIn(window);
  }

  private _assertAllowed(
    { policy }: ICall,
    id: string,
    restricted: boolean,
    args?: Fields
  ): void {
    assertCommandAllowed(
      { policy, actions: this._actions, restricted },
      id,
      args
    );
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
