import { excerpt } from '../core/text';

const LONGEST_DESCRIPTION = 149;
const DEEPEST = 6;

export interface ISchema {
  type: string;
  description?: string;
  enum?: unknown[];
  items?: ISchema;
  properties?: Record<string, ISchema>;
  required?: string[];
}

type Loose = Partial<Omit<ISchema, 'type'>> & {
  type?: string | string[];
  const?: unknown;
  anyOf?: Loose[];
  oneOf?: Loose[];
  allOf?: Loose[];
};

/**
 * A JSON Schema in the subset that Anthropic, OpenAI and Gemini all accept:
 * one type for each value, `items` on arrays, and no references or unions.
 */
export function portableSchema(schema: unknown): ISchema {
  const root = simplify({ ...(schema as Loose), type: 'object' }, 0);
  return { ...root, properties: root.properties ?? {} };
}

function simplify(given: Loose, depth: number): ISchema {
  const branches = given.anyOf ?? given.oneOf ?? given.allOf ?? [];
  const schema = { ...branches.find(each => each.type !== 'null'), ...given };
  const values = schema.const === undefined ? schema.enum : [schema.const];
  const type =
    [schema.type].flat().find(each => each && each !== 'null') ??
    (schema.properties ? 'object' : schema.items ? 'array' : 'string');
  const result: ISchema = { type };
  if (schema.description) {
    result.description = excerpt(schema.description, LONGEST_DESCRIPTION);
  }
  if (values && type === 'string') {
    result.enum = values.filter(value => typeof value === 'string');
  }
  if (type === 'array') {
    result.items = simplify((depth < DEEPEST && schema.items) || {}, depth + 1);
  }
  const properties = Object.entries(schema.properties ?? {});
  if (type === 'object' && properties.length && depth < DEEPEST) {
    result.properties = Object.fromEntries(
      properties.map(([name, each]) => [name, simplify(each, depth + 1)])
    );
    const required = [schema.required ?? []]
      .flat()
      .filter(name => name in result.properties!);
    if (required.length) {
      result.required = required;
    }
  }
  return result;
}
