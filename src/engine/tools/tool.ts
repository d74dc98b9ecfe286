import type * as z from 'zod/mini';

import type { ICall } from '../ports/call';
import type { Fields } from '../core/errors';
import type { IAction } from '../guardrails/actions';
import type { IArguments } from './arguments';
import { zodArguments } from './arguments';
import type { IServices } from './services';

/** A handler's way to answer with another call's result. */
export class Follow {
  constructor(readonly pendingId: string) {}
}

/** Everything about one tool. Its registration, command and docs derive from it. */
export interface ITool<Args = Fields> extends IAction {
  title: string;
  description: string;
  arguments: IArguments<Args>;
  /** `consequential`: it can destroy something, or run code. */
  effect: 'read' | 'change' | 'consequential';
  /** Its results hold nothing that a file, a kernel or an extension wrote. */
  trusted?: boolean;
  /** Registered only when the `tools` setting names it. */
  optional?: boolean;
  /** It ends other calls or tells of them, so it always gets through. */
  endsOthers?: boolean;
  /** Its `timeout` argument says how long to wait before a pending result. */
  takesTimeout?: boolean;
  /** Repeating it while it is in flight gives the first call's `pendingId`. */
  runsOnce?: boolean;
  /** The other tools whose job this call does; it is refused where they are. */
  alsoDoes?(args: Args): (string | false | undefined)[];
  /** The Jupyter command that it runs. The dispatcher resolves our own ones. */
  delegatesTo?(args: Args): { id: string; args: Fields };
  /** Returns the result's fields, or throws a `ToolError`. */
  handler(
    args: Args,
    call: ICall,
    services: IServices
  ): Fields | Follow | Promise<Fields | Follow>;
}

type ArgsOf<Shape extends z.core.$ZodShape> = z.infer<z.ZodMiniObject<Shape>>;

export function defineTool<Shape extends z.core.$ZodShape>(
  definition: Omit<ITool<ArgsOf<Shape>>, 'arguments'> & { arguments: Shape }
): ITool {
  const tool: ITool<ArgsOf<Shape>> = {
    ...definition,
    takesTimeout: 'timeout' in definition.arguments,
    arguments: zodArguments(definition.arguments)
  };
  return tool;
}
