import { commandOf } from '../guardrails/actions';
import { assertCommandListed } from '../guardrails/commands';
import type { IPolicy } from '../guardrails/policy';
import { passes } from '../guardrails/policy';
import { assertToolAllowed, TOOLS } from '.';
import type { IListedCommand } from './services';

/** Our own commands that are worth listing and may be run. */
export function ownCommands(policy: IPolicy): IListedCommand[] {
  return TOOLS.filter(
    tool =>
      tool.optional &&
      passes(() => {
        assertToolAllowed(policy, tool, {});
        assertCommandListed(policy, commandOf(tool.name));
      })
  ).map(tool => {
    const schema = tool.arguments.schema();
    return {
      id: commandOf(tool.name),
      label: tool.title,
      caption: tool.description,
      schema: Object.keys(schema.properties ?? {}).length ? schema : undefined
    };
  });
}
