import { format, resolveConfig } from 'prettier';
import { join } from 'node:path';
import { commandOf } from '../../src/engine/guardrails/actions';
import { TOOLS } from '../../src/engine/tools';
import { listingOf } from '../../src/engine/tools/listing';
import type { ISchema } from '../../src/engine/tools/portableSchema';
import type { ITool } from '../../src/engine/tools/tool';
import { ROOT } from './project';

export const TOOL_REFERENCE = join(ROOT, 'docs/tools.md');

const EFFECTS = {
  read: 'Read-only.',
  change: 'Adds or shows something, and destroys nothing.',
  consequential: 'Consequential.'
};

/** The text of docs/tools.md. */
export async function toolReference(): Promise<string> {
  const sections = (optional: boolean): string[] =>
    TOOLS.filter(tool => !!tool.optional === optional).map(section);
  const text = [
    '<!-- Written by `npm run docs` from src/engine/tools. -->',
    '# Tools',
    'Each tool is described here as agents see it; a `*` marks a required argument. [Results](results.md) covers what they return. Every tool is also a Jupyter command, such as `jupyter-webmcp:read-notebook`.',
    '## Default tools',
    ...sections(false),
    '## Optional tools',
    'Agents reach these through `execute_command`. The [`tools` setting](settings.md#more-tools) registers them as tools.',
    ...sections(true)
  ].join('\n\n');
  return format(text, {
    ...(await resolveConfig(TOOL_REFERENCE)),
    parser: 'markdown'
  });
}

function section(tool: ITool): string {
  const { properties = {}, required = [] } = listingOf(tool).inputSchema;
  const rows = Object.entries(properties).map(
    ([name, schema]) =>
      `| \`${name}\`${required.includes(name) ? '\\*' : ''} | ${typeOf(schema)} | ${schema.description ?? ''} |`
  );
  const notes = [
    EFFECTS[tool.effect],
    tool.runs && 'Subject to the `execution` setting.',
    tool.optional && `Command: \`${commandOf(tool.name)}\`.`
  ];
  return [
    `### \`${tool.name}\``,
    tool.description,
    `_${notes.filter(Boolean).join(' ')}_`,
    rows.length
      ? ['| Argument | Type | Notes |', '|-|-|-|', ...rows].join('\n')
      : ''
  ].join('\n\n');
}

function typeOf({ type, enum: values, items, properties }: ISchema): string {
  if (items) {
    return `list of ${typeOf(items)}`;
  }
  const names = values ?? Object.keys(properties ?? {});
  const listed = names.map(name => `\`${String(name)}\``).join(', ');
  return values ? listed : properties ? `objects with ${listed}` : type;
}
