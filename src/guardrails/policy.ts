import { ToolError } from '../core/errors';
import { nameMatcher } from '../core/globs';
import { describeIssues } from '../core/validation';
import type { Settings } from './settings';
import { EXECUTION_LEVELS, settingsShape } from './settings';

/** The settings in force: the user's, held to the floor of overrides.json. */
export interface IPolicy extends Settings {
  /** Why the settings are unusable. Every tool then refuses. */
  fault?: string;
  disablesTool(name: string): boolean;
  blocksCommand(id: string): boolean;
  allowsCommand(id: string): boolean;
}

/** `floor` is the defaults with overrides.json applied. */
export function resolvePolicy(floor: object, user: object): IPolicy {
  const base = settingsShape.safeParse(floor, { reportInput: true });
  if (!base.success) {
    return faultyPolicy(`overrides.json: ${describeIssues(base.error.issues)}`);
  }
  const own = settingsShape.safeParse(
    { ...floor, ...user },
    { reportInput: true }
  );
  if (!own.success) {
    return faultyPolicy(`user settings: ${describeIssues(own.error.issues)}`);
  }
  return combine(base.data, own.data);
}

export function faultyPolicy(fault: string): IPolicy {
  const closed: Settings = {
    tools: [],
    disabledTools: [],
    blockedCommands: ['*'],
    allowedCommands: [],
    execution: 'none',
    reviewEdits: true,
    executionTimeout: 20,
    maxResultLength: 40_000
  };
  return { ...combine(closed, closed), fault };
}

export function blocked(reason: string): ToolError {
  return new ToolError('BLOCKED', reason);
}

/** Whether a guardrail's assertion lets something through. */
export function passes(assertion: () => void): boolean {
  try {
    assertion();
    return true;
  } catch {
    return false;
  }
}

function combine(floor: Settings, user: Settings): IPolicy {
  const union = (key: 'disabledTools' | 'blockedCommands'): string[] => [
    ...new Set([...floor[key], ...user[key]])
  ];
  const disabledTools = union('disabledTools');
  const blockedCommands = union('blockedCommands');
  const allowLists = [user.allowedCommands, floor.allowedCommands].filter(
    list => list.length > 0
  );
  const allowTests = allowLists.map(nameMatcher);
  const strictness = Math.max(
    ...[floor, user].map(each => EXECUTION_LEVELS.indexOf(each.execution))
  );
  return {
    ...user,
    disabledTools,
    blockedCommands,
    allowedCommands: allowLists[0] ?? [],
    execution: EXECUTION_LEVELS[strictness],
    reviewEdits: floor.reviewEdits || user.reviewEdits,
    disablesTool: nameMatcher(disabledTools),
    blocksCommand: nameMatcher(blockedCommands),
    allowsCommand: id => allowTests.every(test => test(id))
  };
}
