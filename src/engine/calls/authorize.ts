import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { LIMITS, megabytes } from '../core/limits';
import { didYouMean, nearest } from '../core/suggest';
import { excerpt, jsonBytes } from '../core/text';
import { assertActionAllowed } from '../guardrails/actions';
import { assertCommandListed } from '../guardrails/commands';
import type { IPolicy } from '../guardrails/policy';
import { blocked } from '../guardrails/policy';
import { toolOfCommand, TOOLS } from '../tools';
import type { ITool } from '../tools/tool';

export interface IAdmitted {
  tool: ITool;
  args: Fields;
}

export function assertOpen(policy: IPolicy, paused: boolean): void {
  if (policy.fault) {
    throw blocked(
      `Every tool is refused, because the WebMCP settings cannot be used (${policy.fault}) Ask the user to fix them.`
    );
  }
  if (paused) {
    throw blocked(
      'The user has paused agents. Ask them to resume in the Agent panel.'
    );
  }
}

export function toolNamed(name: string, tools: readonly ITool[]): ITool {
  const tool = tools.find(each => each.name === name);
  if (!tool) {
    const names = tools.map(each => each.name);
    throw new ToolError(
      'NOT_FOUND',
      `There is no tool "${excerpt(name)}". ${didYouMean(nearest(name, names), 'List the tools again.')}`
    );
  }
  return tool;
}

/**
 * Validates a call and holds it against the guardrails. A call of one of our
 * own commands comes back as a call of that command's tool.
 */
export function admit(policy: IPolicy, tool: ITool, input: unknown): IAdmitted {
  assertActionAllowed(policy, tool);
  if (jsonBytes(input ?? {}) > LIMITS.argumentBytes) {
    throw new ToolError(
      'TOO_LARGE',
      `The arguments are over the limit of ${megabytes(LIMITS.argumentBytes)}. Send less at a time.`
    );
  }
  const args = tool.arguments.parse(input);
  assertOtherJobsAllowed(policy, tool, args);
  const command = tool.delegatesTo?.(args);
  const own = command && toolOfCommand(command.id);
  if (!command || !own) {
    return { tool, args };
  }
  if (tool.name === 'execute_command') {
    assertCommandListed(policy, command.id);
  }
  return admit(policy, own, command.args);
}

/** Throws `BLOCKED` if the call also does the job of a tool that is forbidden. */
export function assertOtherJobsAllowed(
  policy: IPolicy,
  tool: ITool,
  args: Fields
): void {
  for (const name of tool.alsoDoes?.(args) ?? []) {
    if (name) {
      assertActionAllowed(policy, toolNamed(name, TOOLS));
    }
  }
}
