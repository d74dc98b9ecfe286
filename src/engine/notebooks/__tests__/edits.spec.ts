import fc from 'fast-check';

import type { Result } from '../../__tests__/support/world';
import { streamOutput, worldWith } from '../../__tests__/support/world';
import { hashText } from '../../core/text';
import type { Edit } from '../edits';
import { CELL_TYPES, POSITIONS } from '../edits';

const SEEDED = { seed: 3, numRuns: 40 };

interface IPlainCell {
  /** Absent for a cell that the edits add. */
  id?: string;
  type: string;
  source: string;
  tags: string[];
  outputs: number;
}

const cellsOf = (size: number) =>
  Array.from({ length: size }, (_, index) => ({
    source: `source ${index}`,
    execution_count: 1,
    outputs: [streamOutput('out')]
  }));

const plain = ({ cells }: Result): IPlainCell[] =>
  cells.map((cell: Result) => ({
    id: /^c\d$/.test(cell.id) ? cell.id : undefined,
    type: cell.cell_type,
    source: cell.source,
    tags: cell.metadata.tags ?? [],
    outputs: cell.outputs?.length ?? 0
  }));

const maybe = <T>(arbitrary: fc.Arbitrary<T>) =>
  fc.option(arbitrary, { nil: undefined, freq: 2 });

const wish = fc.record({
  action: fc.constantFrom('add', 'edit', 'delete', 'clear_outputs'),
  target: fc.nat(),
  reference: fc.nat(),
  position: maybe(fc.constantFrom(...POSITIONS)),
  content: maybe(fc.string({ unit: 'grapheme' })),
  cellType: maybe(fc.constantFrom(...CELL_TYPES)),
  tags: maybe(fc.subarray(['a', 'b']))
});
type Wish = typeof wish extends fc.Arbitrary<infer T> ? T : never;

/** Carries out a wish on a plain array, and returns the same as an edit. */
function carryOut(model: IPlainCell[], wanted: Wish): Edit {
  const { content, cellType } = wanted;
  const named = model.filter(cell => cell.id);
  const cell = named[wanted.target % named.length];
  const reference = named[wanted.reference % named.length];
  const relative = wanted.position === 'above' || wanted.position === 'below';
  const position = relative && !reference ? undefined : wanted.position;
  const place = {
    position,
    referenceCellId: relative ? reference?.id : undefined
  };
  const gaps = {
    start: 0,
    end: model.length,
    above: model.indexOf(reference),
    below: model.indexOf(reference) + 1
  };

  // An edit must ask for something.
  const tags =
    wanted.tags ??
    ((content ?? cellType ?? position) === undefined ? [] : undefined);

  if (wanted.action === 'add' || !cell) {
    const added = {
      type: cellType ?? 'code',
      source: content ?? '',
      tags: [],
      outputs: 0
    };
    model.splice(gaps[position ?? 'end'], 0, added);
    return { action: 'add', content, cellType, ...place };
  }
  const target = { cellId: cell.id!, sourceHash: hashText(cell.source) };
  if (wanted.action === 'delete') {
    model.splice(model.indexOf(cell), 1);
    return { action: 'delete', ...target };
  }
  if (wanted.action === 'clear_outputs') {
    cell.outputs = 0;
    return { action: 'clear_outputs', cellId: cell.id };
  }
  const type = cellType ?? cell.type;
  const outputs = type === cell.type ? cell.outputs : 0;
  const edited = {
    id: cell.id,
    type,
    source: content ?? cell.source,
    tags: tags ?? cell.tags,
    outputs
  };
  model.splice(position ? gaps[position] : model.indexOf(cell), 0, edited);
  model.splice(model.indexOf(cell), 1);
  return { action: 'edit', ...target, content, cellType, tags, ...place };
}

test.each(['closed', 'open'] as const)(
  'a notebook that is %s takes a list of edits as a plain array does, all or none, and undo takes it back',
  place =>
    fc.assert(
      fc.asyncProperty(
        // An open notebook always has a cell.
        fc.integer({ min: place === 'open' ? 1 : 0, max: 6 }),
        fc.array(wish, { minLength: 1, maxLength: 8 }),
        async (size, wishes) => {
          const { world, agent, notebookPath, live } = worldWith(
            place,
            cellsOf(size)
          );
          const edit = (edits: Edit[]) =>
            agent.call('edit_notebook', { notebookPath, edits });
          const [before, expected] = [plain(live()), plain(live())];
          const edits = wishes.map(each => carryOut(expected, each));

          const failing: Edit = { action: 'delete', cellId: 'absent' };
          expect((await edit([...edits, failing])).error).toMatch(
            /no cell "absent"/
          );
          expect(plain(live())).toEqual(before);

          expect(await edit(edits)).toMatchObject({ success: true });
          expect(plain(live())).toEqual(expected);
          const ids = live().cells.map((cell: Result) => cell.id);
          expect(new Set(ids).size).toBe(expected.length);

          expect(await world.undo(notebookPath)).toEqual([]);
          expect(plain(live())).toEqual(before);
        }
      ),
      SEEDED
    )
);
