import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { LIMITS, megabytes } from '../core/limits';
import { didYouMean, nearest } from '../core/suggest';
import { excerpt, jsonBytes } from '../core/text';
import { assertActionAllowed } from '../guardrails/actions';
import { assertCommandListed } from '../guardrails/commands';
import type { IPolicy } from '../guardrails/policy';
import { blocked } from '../guardrails/policy';
import type { IWindow } from '../ports/window';
import { assertToolAllowed, toolOfCommand, TOOLS } from '../tools';
import { toolsWithoutPage } from '../tools/settingTools';
import type { ITool } from '../tools/tool';
import { windowTool } from '../tools/windowTool';

export interface IAuthorized {
  tool: ITool;
  args: Fields;
  /** Throws `BLOCKED` if these settings forbid the call. */
  assertAllowed(policy: IPolicy): void;
}

export function assertUsable(policy: IPolicy): void {
  if (policy.fault) {
    throw blocked(
      `Every tool is refused, because the WebMCP settings cannot be used (${policy.fault}) Ask the user to fix them.`
    );
  }
}

export function assertNotPaused(paused: boolean): void {
  if (paused) {
    throw blocked(
      'The user has paused agents. Ask them to resume in the Agent panel.'
    );
  }
}

/**
 * Validates a call and holds it against the guardrails. A call of one of our
 * own commands comes back as a call of that command's tool.
 */
export async function authorizeCall(
  policy: IPolicy,
  name: string,
  input: unknown,
  window?: IWindow
): Promise<IAuthorized> {
  assertActionAllowed(policy, { name });
  if (jsonBytes(input ?? {}) > LIMITS.argumentBytes) {
    throw new ToolError(
      'TOO_LARGE',
      `The arguments are over the limit of ${megabytes(LIMITS.argumentBytes)}. Send less at a time.`
    );
  }
  return authorize(policy, await toolNamed(policy, name, input, window), input);
}

function authorize(policy: IPolicy, tool: ITool, input: unknown): IAuthorized {
  assertActionAllowed(policy, tool);
  const args = tool.arguments.parse(input);
  const command = tool.delegatesTo?.(args);
  const own = command && toolOfCommand(command.id);
  const assertAllowed = (policy: IPolicy): void => {
    assertUsable(policy);
    assertToolAllowed(policy, tool, args);
    if (own && tool.name === 'execute_command') {
      assertCommandListed(policy, command.id);
    }
  };
  assertAllowed(policy);
  if (!own) {
    return { tool, args, assertAllowed };
  }
  const inner = authorize(policy, own, command.args);
  return {
    ...inner,
    assertAllowed: policy => {
      assertAllowed(policy);
      inner.assertAllowed(policy);
    }
  };
}

/** A tool of the page can take the name of an optional one, but of no other. */
async function toolNamed(
  policy: IPolicy,
  name: string,
  input: unknown,
  window?: IWindow
): Promise<ITool> {
  const builtIn = TOOLS.find(each => each.name === name);
  if (builtIn && !builtIn.optional) {
    return builtIn;
  }
  const made = window ? [] : toolsWithoutPage(policy);
  const prepared = window
    ? await window.tools.prepare(name, input)
    : made.find(each => each.name === name)?.prepare?.(input);
  const tool = prepared ? windowTool(name, prepared) : builtIn;
  if (!tool) {
    const added = (await window?.tools.names()) ?? made.map(each => each.name);
    const names = [...TOOLS.map(each => each.name), ...added];
    throw new ToolError(
      'NOT_FOUND',
      `There is no tool "${excerpt(name)}". ${didYouMean(nearest(name, new Set(names)), 'List the tools again.')}` +
        (window
          ? ''
          : ' Tools that other extensions add need an open Jupyter page.')
    );
  }
  return tool;
}
