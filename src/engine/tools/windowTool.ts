import type { WindowCall } from '../ports/window';
import type { ITool } from './tool';

/** A tool that only a page knows, for one call whose arguments the page has checked. */
export function windowTool(name: string, prepared: WindowCall): ITool {
  const tool = {
    name,
    title: name,
    description: '',
    effect: 'consequential',
    arguments: {
      schema: () => ({ type: 'object' }),
      parse: () => prepared.args
    }
  } as const;
  return prepared.type === 'command'
    ? {
        ...tool,
        delegatesTo: args => ({ id: prepared.id, args }),
        handler: (args, call, { commands }) =>
          commands.execute(prepared.id, args, call)
      }
    : {
        ...tool,
        runs: prepared.runsCode ? 'code' : undefined,
        handler: (args, call, { commands }) =>
          commands.runExtensionTool(name, prepared.readOnly, args, call)
      };
}
