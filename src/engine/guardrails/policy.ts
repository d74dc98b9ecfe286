import { ToolError } from '../core/errors';
import { nameMatcher } from '../core/globs';
import { describeIssues } from '../core/validation';
import type { Settings } from './settings';
import { DEFAULTS, EXECUTION_LEVELS, settingsShape } from './settings';
import { toolsWithin } from './toolEntries';

/** The settings in force: the user's, held to the floor of overrides.json. */
export interface IPolicy extends Settings {
  /** Why the settings are unusable. Every tool then refuses. */
  fault?: string;
  disablesTool(name: string): boolean;
  blocksCommand(id: string): boolean;
  allowsCommand(id: string): boolean;
}

/** Each key that `overrides` sets is a floor. The built-in defaults bind nobody. */
export function resolvePolicy(overrides: object, user: object): IPolicy {
  const floor = { ...DEFAULTS, ...overrides };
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
  const atMost = (key: 'executionTimeout' | 'maxResultLength'): number =>
    Math.min(own.data[key], key in overrides ? base.data[key] : Infinity);
  const limitsTools = 'tools' in overrides || forbidsCommands(base.data);
  return combine(base.data, {
    ...own.data,
    tools: limitsTools
      ? toolsWithin(base.data.tools, own.data.tools)
      : own.data.tools,
    executionTimeout: atMost('executionTimeout'),
    maxResultLength: atMost('maxResultLength')
  });
}

export function faultyPolicy(fault: string): IPolicy {
  const closed: Settings = {
    ...DEFAULTS,
    blockedCommands: ['*'],
    execution: 'none',
    reviewEdits: true
  };
  return { ...combine(closed, closed), fault };
}

export function unparsedOverrides(cause: string): IPolicy {
  return faultyPolicy(
    `overrides.json, which needs a restart of Jupyter once mended: ${cause}.`
  );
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

/** Whether these settings take execute_command away, by any of its names. */
function forbidsCommands(settings: Settings): boolean {
  return (
    nameMatcher(settings.disabledTools)('execute_command') ||
    nameMatcher(settings.blockedCommands)('jupyter-webmcp:execute-command')
  );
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
