import { JsonCell } from '../cell';
import { planUndo } from '../planUndo';

const printed = (text: string) => [
  { output_type: 'stream', name: 'stdout', text }
];
const code = (source: string, rest = {}): any => ({
  cell_type: 'code',
  source,
  metadata: {},
  outputs: printed('old'),
  execution_count: 1,
  ...rest
});
const markdown = (source: string, rest = {}): any => ({
  cell_type: 'markdown',
  source,
  metadata: {},
  ...rest
});

/** The cell after undoing `before` to `after`, once the user has made it `current`. */
function undone(before: any, after: any, current: any, userRan = false) {
  const change = {
    id: 'a',
    before: { index: 0, cell: before },
    after: { index: 0, cell: after }
  };
  const cells = current ? [new JsonCell('a', current)] : [];
  const plan = planUndo(
    cells,
    [change],
    () => false,
    () => userRan
  );
  return plan.keptCellIds.length ? 'kept' : plan.changes[0].after!.cell;
}

test("outputs go back with the text, unless they are from the user's run", () => {
  const before = code('x');
  const after = { ...before, source: 'y' };
  const ran = { ...after, outputs: printed('new') };
  expect(undone(before, after, ran)).toMatchObject({
    source: 'x',
    outputs: printed('old')
  });
  expect(undone(before, after, ran, true)).toMatchObject({
    source: 'x',
    outputs: printed('new')
  });
  expect(
    undone(
      before,
      { ...before, outputs: [] },
      code('x', { outputs: printed('new') }),
      true
    )
  ).toMatchObject({
    outputs: printed('new')
  });
});

test("the user's type, tags and attachments stay", () => {
  const before = code('x');
  expect(undone(before, { ...before, source: 'y' }, markdown('y'))).toEqual(
    markdown('x')
  );
  const tagged = (...tags: string[]) => ({ ...before, metadata: { tags } });
  expect(
    undone(tagged('old'), tagged('agent'), tagged('agent', 'mine'))
  ).toEqual(tagged('old', 'mine'));
  const attachments = { 'a.png': { 'image/png': 'AA==' } };
  expect(undone(before, markdown('x'), markdown('x', { attachments }))).toBe(
    'kept'
  );
  expect(
    undone(markdown('x'), markdown('y'), markdown('y', { attachments }))
  ).toEqual(markdown('x', { attachments }));
});

test('an edited cell that is gone is reported', () => {
  expect(undone(code('x'), code('y'), undefined)).toBe('kept');
});
