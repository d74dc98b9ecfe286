import type { Fields } from '../core/errors';
import type { IAction } from './actions';
import { AI_COMMANDS, assertActionAllowed, assertMayRun } from './actions';
import {
  isCheckedCommand,
  isHarmlessCommand,
  isOwnersCommand,
  saferToolFor,
  takesActions,
  toolsActedBy
} from './commandLists';
import type { IPolicy } from './policy';
import { blocked } from './policy';

export interface ICommandSetting {
  policy: IPolicy;
  /** The built-in tools. */
  actions: readonly IAction[];
  /** Whether an open notebook has an access level other than write. */
  restricted: boolean;
}

/** Throws `BLOCKED` when the owner's two command lists exclude `id`. */
export function assertCommandListed(policy: IPolicy, id: string): void {
  if (policy.blocksCommand(id)) {
    throw blocked(`The owner has blocked ${id} (blockedCommands).`);
  }
  if (!policy.allowsCommand(id)) {
    throw blocked(`${id} is not among the owner's allowedCommands.`);
  }
}

/** Throws `BLOCKED` unless an agent may run this Jupyter command. */
export function assertCommandAllowed(
  { policy, actions, restricted }: ICommandSetting,
  id: string,
  args: Fields = {}
): void {
  if (isOwnersCommand(id)) {
    throw blocked(`${id} is for the owner alone. Ask the user to run it.`);
  }
  if (
    takesActions(id) &&
    (args.actions || (args.options as Fields | null)?.actions)
  ) {
    throw blocked(`${id} is refused with actions, which run other commands.`);
  }
  const replacement =
    actions.find(({ standsFor }) =>
      standsFor?.some(name => AI_COMMANDS + name === id)
    )?.name ?? saferToolFor(id).at(0);
  if (replacement) {
    throw blocked(`${id} is not open to agents. Use ${replacement} instead.`);
  }
  assertCommandListed(policy, id);
  const acted = toolsActedBy(id);
  for (const action of actions.filter(({ name }) => acted.includes(name))) {
    assertActionAllowed(policy, action);
  }
  if (id === `${AI_COMMANDS}start-kernel`) {
    assertMayRun(policy, 'cells', id);
  }
  if (!isHarmlessCommand(id) && !isCheckedCommand(id)) {
    assertUnfenced(policy, restricted, id);
  }
}

/** Refuses what could do anything, once the owner has put up any fence. */
export function assertUnfenced(
  policy: IPolicy,
  restricted: boolean,
  name: string
): void {
  const fence =
    (policy.execution !== 'any' && `execution is "${policy.execution}"`) ||
    (policy.reviewEdits && 'reviewEdits is on') ||
    (restricted && 'an open notebook has restricted access');
  if (fence) {
    throw blocked(
      `${name} is refused while ${fence}. list_all_commands shows what may run.`
    );
  }
}
