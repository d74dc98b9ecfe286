import * as z from 'zod/mini';

import type { ICommandInfo } from '../bridge/commandBridge';
import { OWN_COMMANDS } from '../guardrails/actions';
import { name, optional, positive, text } from './arguments';
import { takeFitting } from './paging';
import { portableSchema } from './portableSchema';
import { defineTool } from './tool';

const DEFAULT_LIMIT = 20;

export const listAllCommands = defineTool({
  name: 'list_all_commands',
  title: 'List commands',
  description:
    'Find Jupyter commands that execute_command may run, best match first, with their argument schemas.',
  effect: 'read',
  arguments: {
    query: optional(text, 'Words to look for, such as "rename file".'),
    limit: optional(positive, `Default ${DEFAULT_LIMIT}.`)
  },
  async handler(
    { query = '', limit = DEFAULT_LIMIT },
    call,
    { bridge, calls }
  ) {
    const words = query
      .toLowerCase()
      .split(/[\s_]+/)
      .filter(Boolean);
    const matches = [
      ...calls.ownCommands().map(id => bridge.describe(id)),
      ...bridge
        .allowed(call.policy)
        .filter(({ id }) => !id.startsWith(OWN_COMMANDS))
    ]
      .map(command => ({ command, score: relevance(command, words) }))
      .filter(({ score }) => score > 0 || words.length === 0)
      .sort((a, b) => b.score - a.score);
    const described = await Promise.all(
      matches.slice(0, limit).map(async ({ command }) => {
        const schema = await bridge.argumentsOf(command.id);
        return { ...command, args: schema && portableSchema(schema) };
      })
    );
    const commands = takeFitting(described, call.budget);
    const more = matches.length - commands.length;
    return {
      commands,
      note: more
        ? `${more} more match. Narrow the query, or raise limit.`
        : undefined
    };
  }
});

export const executeCommand = defineTool({
  name: 'execute_command',
  title: 'Run a command',
  description:
    'Run a Jupyter command, for jobs that no other tool does. Handy ids: jupyter-webmcp:edit-notebook (many edits at once), :run-all, :list-variables, :describe-dataframe, :list-notebooks, :list-kernelspecs; jupyterlab-ai-commands:rename-file, :copy-file, :delete-file, :shutdown-kernel. list_all_commands gives their arguments.',
  effect: 'consequential',
  opensDialogs: true,
  arguments: { command_id: name, args: optional(z.looseObject({})) },
  delegatesTo: ({ command_id, args = {} }) => ({ id: command_id, args }),
  handler: ({ command_id, args = {} }, call, { bridge }) =>
    bridge.execute(call.policy, command_id, args)
});

/** Every word counts, most in the id or label; a tighter name breaks ties. */
function relevance(
  { id, label = '', caption = '' }: ICommandInfo,
  words: string[]
): number {
  const title = `${id} ${label}`.toLowerCase();
  const ownName = id.slice(id.indexOf(':') + 1).toLowerCase();
  const score = words
    .map(word =>
      ownName.includes(word)
        ? 4
        : title.includes(word)
          ? 3
          : Number(caption.toLowerCase().includes(word))
    )
    .reduce((sum, each) => sum + each, 0);
  return score && score + 1 / (1 + ownName.length);
}
