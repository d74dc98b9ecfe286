import * as z from 'zod/mini';

import { isGlob } from '../core/globs';

export const TOOL_NAME = /^[\w-]{1,64}$/;

const glob = z.string().check(z.refine(isGlob));
const globs = z.array(glob);

const toolEntry = z.strictObject({
  command: glob,
  name: z.optional(z.string().check(z.regex(TOOL_NAME))),
  description: z.optional(z.string().check(z.maxLength(500))),
  args: z.optional(z.looseObject({})),
  annotations: z.optional(
    z.strictObject({
      readOnlyHint: z.optional(z.boolean()),
      consequentialHint: z.optional(z.boolean()),
      untrustedContentHint: z.optional(z.boolean())
    })
  )
});

/** From the loosest to the strictest. */
export const EXECUTION_LEVELS = ['any', 'cells', 'none'] as const;

/** The shape of the settings. */
export const settingsShape = z.strictObject({
  tools: z.array(toolEntry),
  disabledTools: globs,
  blockedCommands: globs,
  allowedCommands: globs,
  execution: z.enum(EXECUTION_LEVELS),
  reviewEdits: z.boolean(),
  executionTimeout: z.number().check(z.positive(), z.maximum(3600)),
  maxResultLength: z.int().check(z.minimum(1000), z.maximum(10_000_000))
});

export type Settings = z.infer<typeof settingsShape>;
export type ToolEntry = z.infer<typeof toolEntry>;

export const DEFAULTS: Settings = {
  tools: [],
  disabledTools: [],
  blockedCommands: [],
  allowedCommands: [],
  execution: 'any',
  reviewEdits: false,
  executionTimeout: 20,
  maxResultLength: 40_000
};
