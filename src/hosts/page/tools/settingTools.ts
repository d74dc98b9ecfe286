import type { CommandRegistry } from '@lumino/commands';

import type { CommandBridge } from '../bridge/commandBridge';
import { nameMatcher } from '../../../engine/core/globs';
import { excerpt } from '../../../engine/core/text';
import { commandOf, OWN_COMMANDS } from '../../../engine/guardrails/actions';
import type { IPolicy } from '../../../engine/guardrails/policy';
import { assertCommandAllowed } from '../../../engine/guardrails/commands';
import { passes } from '../../../engine/guardrails/policy';
import type { ToolEntry } from '../../../engine/guardrails/settings';
import { toolOfCommand, TOOLS } from '../../../engine/tools';
import type { IPageTool } from './pageTool';
import type { ToolRegistry } from './registry';
import { schemaArguments } from './schemaArguments';

const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 499;

/**
 * Keeps the registry's tools in step with the settings, and with the commands
 * that extensions add later. Call the result when the settings change.
 */
export function followSettingTools(
  registry: ToolRegistry,
  policy: () => IPolicy,
  commands: CommandRegistry,
  bridge: CommandBridge
): () => void {
  let scheduled = false;
  const update = async (): Promise<void> => {
    scheduled = false;
    const current = policy();
    const tools = current.tools.length
      ? await settingTools(current, commands, bridge)
      : [];
    if (current === policy()) {
      registry.configure(current, tools);
    }
  };
  const schedule = (): void => {
    if (!scheduled) {
      scheduled = true;
      queueMicrotask(() => void update());
    }
  };
  const follow = (
    _: unknown,
    { type, id = '' }: CommandRegistry.ICommandChangedArgs
  ): void => {
    const named = (): boolean =>
      nameMatcher(policy().tools.map(entry => entry.command))(id);
    if ((type === 'added' || type === 'removed') && named()) {
      schedule();
    }
  };
  return () => {
    // JupyterLab refreshes its commands all the time, even when idle.
    commands.commandChanged.disconnect(follow);
    if (policy().tools.length) {
      commands.commandChanged.connect(follow);
    }
    schedule();
  };
}

/** The tools that the `tools` setting makes out of commands. */
async function settingTools(
  policy: IPolicy,
  commands: CommandRegistry,
  bridge: CommandBridge
): Promise<IPageTool[]> {
  const setting = { policy, actions: TOOLS, restricted: false };
  const allowed = commands
    .listCommands()
    .filter(id => passes(() => assertCommandAllowed(setting, id)));
  const tools = policy.tools.flatMap(entry => {
    if (commands.hasCommand(entry.command)) {
      return [toolOf(entry.command, entry, bridge)];
    }
    const candidates = [
      ...TOOLS.filter(tool => tool.optional).map(tool => commandOf(tool.name)),
      ...allowed.filter(id => !id.startsWith(OWN_COMMANDS))
    ];
    const matches = nameMatcher([entry.command]);
    // One name and one description cannot serve several commands.
    const shared = { ...entry, name: undefined, description: undefined };
    return candidates
      .filter(id => matches(id))
      .map(id => toolOf(id, shared, bridge));
  });
  return Promise.all(tools);
}

async function toolOf(
  id: string,
  entry: ToolEntry,
  bridge: CommandBridge
): Promise<IPageTool> {
  const own = toolOfCommand(id);
  if (
    own &&
    Object.entries(entry).every(([key, value]) => key === 'command' || !value)
  ) {
    return own;
  }
  const { label, caption } = bridge.describe(id);
  const { args: fixed = {}, annotations = {} } = entry;
  const schema = (await bridge.argumentsOf(id)) ?? {};
  const isFree = (name: string): boolean => !(name in fixed);
  const properties = Object.entries(schema.properties ?? {}).filter(([name]) =>
    isFree(name)
  );
  const required = ((schema.required ?? []) as string[]).filter(isFree);
  const free = schemaArguments({
    ...schema,
    properties: Object.fromEntries(properties),
    required
  });
  const declared = annotations.readOnlyHint
    ? 'read'
    : annotations.consequentialHint === false
      ? 'change'
      : 'consequential';
  return {
    name:
      entry.name ?? own?.name ?? id.replace(/\W+/g, '_').slice(-LONGEST_NAME),
    title: label ?? id,
    description:
      entry.description ??
      own?.description ??
      excerpt(
        caption ?? label ?? `Run the Jupyter command ${id}.`,
        LONGEST_DESCRIPTION
      ),
    arguments: free,
    effect: own?.effect ?? declared,
    trusted: !own && annotations.untrustedContentHint === false,
    prepare: input => ({
      type: 'command',
      id,
      args: { ...free.parse(input), ...fixed }
    })
  };
}
