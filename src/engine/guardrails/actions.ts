import type { IPolicy } from './policy';
import { blocked } from './policy';

export const OWN_COMMANDS = 'jupyter-webmcp:';
export const AI_COMMANDS = 'jupyterlab-ai-commands:';

/** What the guardrails need to know of a tool. */
export interface IAction {
  name: string;
  /** The jupyterlab-ai-commands commands, without their prefix, that it replaces. */
  standsFor?: string[];
  /** `cells` runs a notebook's cells or starts kernels; `code` runs anything. */
  runs?: 'cells' | 'code';
}

export function commandOf(toolName: string): string {
  return OWN_COMMANDS + toolName.replaceAll('_', '-');
}

/** Throws `BLOCKED` when the owner's settings forbid what this tool does. */
export function assertActionAllowed(policy: IPolicy, action: IAction): void {
  const { name, standsFor = [], runs } = action;
  if (policy.disablesTool(name)) {
    throw blocked(`The owner has turned ${name} off (disabledTools).`);
  }
  const command = [
    commandOf(name),
    ...standsFor.map(id => AI_COMMANDS + id)
  ].find(id => policy.blocksCommand(id));
  if (command) {
    throw blocked(
      `The owner has blocked ${command} (blockedCommands), and so ${name}.`
    );
  }
  assertMayRun(policy, runs, name);
}

export function assertMayRun(
  policy: IPolicy,
  runs: IAction['runs'],
  name: string
): void {
  if (runs && policy.execution === 'none') {
    throw blocked(
      `The owner lets nothing run (execution is "none"), so ${name} is refused.`
    );
  }
  if (runs === 'code' && policy.execution === 'cells') {
    throw blocked(
      `The owner lets only cells run (execution is "cells"), so ${name} is refused. Use run_cell.`
    );
  }
}
