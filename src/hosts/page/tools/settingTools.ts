import type { CommandRegistry } from '@lumino/commands';

import type { CommandBridge } from '../bridge/commandBridge';
import { nameMatcher } from '../../../engine/core/globs';
import { OWN_COMMANDS } from '../../../engine/guardrails/actions';
import type { IPolicy } from '../../../engine/guardrails/policy';
import { assertCommandAllowed } from '../../../engine/guardrails/commands';
import { passes } from '../../../engine/guardrails/policy';
import { TOOLS } from '../../../engine/tools';
import { namedCommands, settingTool } from '../../../engine/tools/settingTools';
import type { IPageTool } from './pageTool';
import type { ToolRegistry } from './registry';
import { schemaArguments } from './schemaArguments';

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
  const others = commands
    .listCommands()
    .filter(id => !id.startsWith(OWN_COMMANDS))
    .filter(id => passes(() => assertCommandAllowed(setting, id)));
  const named = namedCommands(policy, id => commands.hasCommand(id), others);
  return Promise.all(
    named.map(async ([id, entry]) => {
      const schema = (await bridge.argumentsOf(id)) ?? {};
      return settingTool(bridge.describe(id), entry, schema, schemaArguments);
    })
  );
}
