import * as z from 'zod/mini';

import type { Fields, ToolError } from '../core/errors';
import { invalid } from '../core/errors';
import { assertFewCells } from '../core/limits';
import { normalizePath } from '../core/paths';
import { describeIssues } from '../core/validation';
import { CELL_TYPES, POSITIONS } from '../notebooks/edits';
import type { ISchema } from './portableSchema';
import { portableSchema } from './portableSchema';

/** A tool's arguments: the schema that agents see, and the check of their input. */
export interface IArguments<Args = Fields> {
  schema(): ISchema;
  /** Throws `INVALID_ARGUMENT`. */
  parse(input: unknown): Args;
}

export function zodArguments<Shape extends z.core.$ZodShape>(
  shape: Shape
): IArguments<z.infer<z.ZodMiniObject<Shape>>> {
  const object = z.strictObject(shape);
  const schema = (): ISchema =>
    portableSchema(z.toJSONSchema(object, { io: 'input' }));
  return {
    schema,
    parse: input => {
      const parsed = object.safeParse(withoutNulls(input), {
        reportInput: true
      });
      if (!parsed.success) {
        throw invalidArguments(describeIssues(parsed.error.issues), schema());
      }
      return parsed.data;
    }
  };
}

export function invalidArguments(problem: string, schema: ISchema): ToolError {
  const names = Object.keys(schema.properties ?? {}).map(name =>
    schema.required?.includes(name) ? `${name} (required)` : name
  );
  return invalid(
    `${problem} Accepted arguments: ${names.join(', ') || 'none'}.`
  );
}

/** Some models send `null` for every argument that they leave out. */
export function withoutNulls(input: unknown): unknown {
  if (Array.isArray(input)) {
    return input.map(item => (item === null ? null : withoutNulls(item)));
  }
  if (typeof input !== 'object' || input === null) {
    return input ?? {};
  }
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [
      key,
      Array.isArray(value) ? withoutNulls(value) : (value ?? undefined)
    ])
  );
}

export function described<T extends z.ZodMiniType>(
  type: T,
  description: string
): T {
  const copy = type.clone();
  z.globalRegistry.add(copy, { description });
  return copy;
}

export function optional<T extends z.ZodMiniType>(
  type: T,
  description?: string
): z.ZodMiniOptional<T> {
  return z.optional(description ? described(type, description) : type);
}

export function listOf<T extends z.ZodMiniType>(item: T): z.ZodMiniArray<T> {
  return z.array(item).check(
    z.minLength(1),
    z.refine(items => {
      assertFewCells(items.length);
      return true;
    })
  );
}

export const text = z.string();
export const name = z.string().check(z.minLength(1));
export const flag = z.boolean();
export const count = z.int().check(z.minimum(0));
export const positive = z.int().check(z.minimum(1));
export const folderPath = z.string().check(z.overwrite(normalizePath));
export const path = name.check(z.overwrite(normalizePath));
export const cellType = z.enum(CELL_TYPES);

export const timeout = optional(
  z.number().check(z.minimum(0)),
  'Seconds to wait before returning pending.'
);

export const newCells = listOf(
  z.strictObject({ content: text, cellType: optional(cellType) })
);

export const place = {
  referenceCellId: optional(name),
  position: optional(z.enum(POSITIONS), 'above and below need referenceCellId.')
};

export const textChange = {
  content: optional(text, 'The whole new text; needs sourceHash.'),
  sourceHash: optional(name, 'From your last read or write.'),
  find: optional(name, 'Exact text that occurs once; needs no hash.'),
  replace: optional(text)
};

export const kernelTarget = {
  notebookPath: optional(path),
  kernelId: optional(name, 'Instead of notebookPath.')
};
