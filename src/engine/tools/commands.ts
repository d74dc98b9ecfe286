import * as z from 'zod/mini';

import { OWN_COMMANDS } from '../guardrails/actions';
import type { ICommandInfo } from '../ports/window';
import { name, optional, positive, text } from './arguments';
import { takeFitting } from '../results/paging';
import { portableSchema } from './portableSchema';
import type { IListedCommand } from './services';
import { defineTool } from './tool';

const DEFAULT_LIMIT = 20;
/** As a share of the best match's score. */
const WEAKEST_MATCH = 0.2;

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
    { commands, ownCommands }
  ) {
    const words = query
      .toLowerCase()
      .split(/[\s_]+/)
      .filter(Boolean);
    const own = ownCommands(call.policy);
    const others: IListedCommand[] = await commands.allowed(call);
    const scored = [
      ...own,
      ...others.filter(({ id }) => !id.startsWith(OWN_COMMANDS))
    ]
      .map(command => ({ command, score: relevance(command, words) }))
      .sort((a, b) => b.score - a.score);
    const matches = scored.filter(
      ({ score }) =>
        words.length === 0 || score > scored[0].score * WEAKEST_MATCH
    );
    const described = await Promise.all(
      matches.slice(0, limit).map(async ({ command }) => {
        const schema =
          command.schema ?? (await commands.argumentsOf(command.id, call));
        const { id, label, caption } = command;
        return { id, label, caption, args: schema && portableSchema(schema) };
      })
    );
    const listed = takeFitting(described, call.budget);
    const more = matches.length - listed.length;
    return {
      commands: listed,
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
    "Run a Jupyter command, for jobs no other tool does. jupyter-webmcp:edit-notebook {notebookPath, edits: [{action: add|edit|delete|clear_outputs, ...that cell tool's arguments}]}, :run-all {notebookPath, restart}, :list-variables {notebookPath}, :describe-dataframe {notebookPath, name}, :list-notebooks, :list-kernelspecs; jupyterlab-ai-commands:rename-file {oldPath, newPath} (also moves), :copy-file {sourcePath, destinationPath}, :delete-file {filePath}. list_all_commands finds more.",
  effect: 'consequential',
  arguments: { command_id: name, args: optional(z.looseObject({})) },
  delegatesTo: ({ command_id, args = {} }) => ({ id: command_id, args }),
  handler: ({ command_id, args = {} }, call, { commands }) =>
    commands.execute(command_id, args, call)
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
