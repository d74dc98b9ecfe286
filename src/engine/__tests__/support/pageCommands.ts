import type { MemoryWindow } from '../../../hosts/memory/window';
import type { Fields } from '../../core/errors';
import type { Agent, Result } from './world';

export const AI = 'jupyterlab-ai-commands:';

/** Gives a window these commands. The list that comes back gets each one that runs. */
export function addCommands(window: MemoryWindow, ...ids: string[]): string[] {
  const ran: string[] = [];
  ids.forEach(id => window.commands.set(id, () => void ran.push(id)));
  return ran;
}

/** As an entry of the `tools` setting does. */
export function addCommandTool(
  window: MemoryWindow,
  name: string,
  id: string
): void {
  window.tools.set(name, {
    prepare: args => ({ type: 'command', id, args: args as Fields })
  });
}

/** The ids that `list_all_commands` gives. */
export async function listed(agent: Agent, query?: string): Promise<string[]> {
  const { commands } = await agent.ok('list_all_commands', { query });
  return commands.map((command: Result) => command.id);
}

export function fileCommands(agent: Agent) {
  return {
    rename: (oldPath: string, newPath: string) =>
      agent.command(`${AI}rename-file`, { oldPath, newPath }),
    copy: (sourcePath: string, destinationPath: string) =>
      agent.command(`${AI}copy-file`, { sourcePath, destinationPath }),
    remove: (filePath: string) =>
      agent.command(`${AI}delete-file`, { filePath })
  };
}

/** Every file and folder in storage. */
export async function allPaths(agent: Agent): Promise<string[]> {
  const { entries } = await agent.ok('list_directory', {
    recursive: true,
    includeHidden: true
  });
  return entries.map((entry: Result) => entry.path);
}
