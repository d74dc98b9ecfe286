import type { Fields } from '../core/errors';
import { isRecord } from '../core/errors';
import { nameMatcher } from '../core/globs';
import { excerpt } from '../core/text';
import { commandOf } from '../guardrails/actions';
import type { IPolicy } from '../guardrails/policy';
import type { ToolEntry } from '../guardrails/settings';
import type { ICommandInfo, WindowCall } from '../ports/window';
import { toolOfCommand, TOOLS } from '.';
import type { IArguments } from './arguments';
import { invalidArguments, withoutNulls } from './arguments';
import type { IToolListing, ListedTool } from './listing';
import { listingOf } from './listing';
import { portableSchema } from './portableSchema';

const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 499;

/** A built-in tool has no `prepare`, as the engine knows it by its name. */
export interface ISettingTool extends ListedTool {
  /** Checks the input, and says what the engine is to do. */
  prepare?: (input: unknown) => WindowCall;
}

/**
 * The commands that the `tools` setting names, each with its entry. `has` tells
 * whether there is such a command, and a glob can also match any of `others`.
 */
export function namedCommands(
  policy: IPolicy,
  has: (id: string) => boolean,
  others: string[]
): [id: string, entry: ToolEntry][] {
  const candidates = [
    ...TOOLS.filter(tool => tool.optional).map(tool => commandOf(tool.name)),
    ...others
  ];
  return policy.tools.flatMap((entry): [string, ToolEntry][] => {
    if (has(entry.command)) {
      return [[entry.command, entry]];
    }
    const matches = nameMatcher([entry.command]);
    // One name and one description cannot serve several commands.
    const shared = { ...entry, name: undefined, description: undefined };
    return candidates.filter(id => matches(id)).map(id => [id, shared]);
  });
}

/** The tool that an entry of the `tools` setting makes out of a command. */
export function settingTool(
  { id, label, caption }: ICommandInfo,
  entry: ToolEntry,
  schema: Fields,
  argumentsOf: (schema: object) => IArguments
): ISettingTool {
  const own = toolOfCommand(id);
  if (
    own &&
    Object.entries(entry).every(([key, value]) => key === 'command' || !value)
  ) {
    return own;
  }
  const { args: fixed = {}, annotations = {} } = entry;
  const isFree = (name: string): boolean => !(name in fixed);
  const properties = Object.entries(schema.properties ?? {}).filter(([name]) =>
    isFree(name)
  );
  const required = ((schema.required ?? []) as string[]).filter(isFree);
  const free = argumentsOf({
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

/** The default tools, and those that the settings make of our own commands. */
export function toolsWithoutPage(policy: IPolicy): ISettingTool[] {
  const named = namedCommands(policy, id => !!toolOfCommand(id), []);
  const made = named.map(([id, entry]) => {
    const own = toolOfCommand(id)!;
    const schema = { ...own.arguments.schema() };
    return settingTool({ id, label: own.title }, entry, schema, namedArguments);
  });
  return firstOfEachName([...TOOLS.filter(tool => !tool.optional), ...made]);
}

export function listingWithoutPage(policy: IPolicy): IToolListing[] {
  return toolsWithoutPage(policy)
    .filter(({ name }) => !policy.disablesTool(name))
    .map(listingOf);
}

export function firstOfEachName<T extends ListedTool>(all: T[]): T[] {
  return all.filter(
    (tool, index) => all.findIndex(({ name }) => name === tool.name) === index
  );
}

/** Checks only the names, since the command's own tool checks the values. */
function namedArguments(declared: object): IArguments {
  const schema = portableSchema(declared);
  return {
    schema: () => schema,
    parse: input => {
      const args = withoutNulls(input);
      if (!isRecord(args)) {
        throw invalidArguments('The input must be object.', schema);
      }
      const unknown = Object.keys(args).find(
        name => args[name] !== undefined && !schema.properties?.[name]
      );
      if (unknown !== undefined) {
        throw invalidArguments(`Unknown: ${excerpt(unknown)}.`, schema);
      }
      return args;
    }
  };
}
