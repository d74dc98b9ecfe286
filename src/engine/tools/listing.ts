import type { ISchema } from './portableSchema';
import type { ITool } from './tool';

/** A tool as agents see it. */
export interface IToolListing {
  name: string;
  title: string;
  description: string;
  inputSchema: ISchema;
  annotations: {
    readOnlyHint: boolean;
    consequentialHint: boolean;
    untrustedContentHint: boolean;
  };
}

export type ListedTool = Pick<
  ITool,
  'name' | 'title' | 'description' | 'effect' | 'trusted' | 'arguments'
>;

export function listingOf(tool: ListedTool): IToolListing {
  const { name, title, description, effect, trusted } = tool;
  return {
    name,
    title,
    description,
    inputSchema: tool.arguments.schema(),
    annotations: {
      readOnlyHint: effect === 'read',
      consequentialHint: effect === 'consequential',
      untrustedContentHint: !trusted
    }
  };
}
