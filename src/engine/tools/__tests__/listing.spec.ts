import { TOOLS } from '..';
import { listingOf } from '../listing';
import type { ISchema } from '../portableSchema';
import { portableSchema } from '../portableSchema';

const PORTABLE_KEYS = [
  'type',
  'description',
  'enum',
  'items',
  'properties',
  'required'
];

function expectPortable(schema: ISchema): void {
  expect(PORTABLE_KEYS).toEqual(expect.arrayContaining(Object.keys(schema)));
  expect(typeof schema.type).toBe('string');
  expect(schema.type === 'array').toBe('items' in schema);
  expect(schema.description ?? '').not.toMatch(/^.{151}/);
  Object.values({
    ...schema.properties,
    ...(schema.items && { item: schema.items })
  }).forEach(expectPortable);
}

test.each(TOOLS.map(listingOf))(
  '$name is listed in a form that every model takes',
  listing => {
    expect(listing.description.length).toBeLessThanOrEqual(500);
    expect(listing.inputSchema.type).toBe('object');
    expect(JSON.stringify(listing)).not.toContain('…');
    expectPortable(listing.inputSchema);
  }
);

test("a command's loose schema is made portable", () => {
  const schema = portableSchema({
    $schema: 'draft',
    properties: {
      kernel: { oneOf: [{ type: 'null' }, { type: 'object' }] },
      size: { type: ['null', 'number'] },
      mode: { const: 'a' },
      list: { type: 'array' },
      linked: { $ref: '#/definitions/x' }
    },
    required: ['size', 'absent']
  });
  expectPortable(schema);
  expect(schema).toMatchObject({
    properties: {
      kernel: { type: 'object' },
      size: { type: 'number' },
      mode: { enum: ['a'] }
    },
    required: ['size']
  });
});
