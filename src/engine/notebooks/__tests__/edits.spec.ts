import { YNotebook } from '@jupyter/ydoc';
import { Signal } from '@lumino/signaling';
import fc from 'fast-check';

import { hashText } from '../../core/text';
import { tagsOf } from '../cell';
import { CellIds } from '../cellIds';
import type { Edit } from '../edits';
import { CELL_TYPES, POSITIONS } from '../edits';
import type { INotebook } from '../notebook';
import { OpenNotebook } from '../../../hosts/page/documents/openNotebook';
import { planEdits } from '../planEdits';
import { planUndo } from '../planUndo';
import { StoredNotebook } from '../storedNotebook';

const SEEDED = { seed: 3, numRuns: 200 };
const IDLE = { isBusy: () => false };

// Yjs warns of how @jupyter/ydoc builds every cell.
jest.spyOn(console, 'warn').mockImplementation();

interface IPlainCell {
  /** Absent for a cell that the edits add. */
  id?: string;
  type: string;
  source: string;
  tags: string[];
  outputs: number;
}

function jsonOf(size: number): any {
  const cells = Array.from({ length: size }, (_, index) => ({
    id: `c${index}`,
    cell_type: 'code',
    source: `source ${index}`,
    metadata: {},
    execution_count: 1,
    outputs: [{ output_type: 'stream', name: 'stdout', text: 'out' }]
  }));
  return { nbformat: 4, nbformat_minor: 5, metadata: {}, cells };
}

const KINDS: Record<string, (size: number) => INotebook> = {
  stored: size =>
    StoredNotebook.load('a.ipynb', jsonOf(size), new CellIds(), ''),
  open: size => {
    const sharedModel = YNotebook.create({
      data: jsonOf(size),
      disableDocumentWideUndoRedo: true
    });
    sharedModel.awareness.destroy();
    sharedModel.clearUndoHistory();
    const context = {
      path: 'a.ipynb',
      model: { sharedModel },
      saveState: new Signal({})
    };
    return new OpenNotebook(context as any, new CellIds(), () => []);
  }
};

const plain = (notebook: INotebook): IPlainCell[] =>
  notebook.cells.map(cell => ({
    id: /^c\d$/.test(cell.id) ? cell.id : undefined,
    type: cell.type,
    source: cell.source,
    tags: tagsOf(cell),
    outputs: cell.outputs.length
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
  const { content, cellType, tags } = wanted;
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

describe.each(Object.keys(KINDS))('a notebook that is %s', kind => {
  const check = (
    test: (notebook: INotebook, edits: Edit[], expected: IPlainCell[]) => void
  ) =>
    fc.assert(
      fc.property(
        fc.nat(6),
        fc.array(wish, { maxLength: 8 }),
        (size, wishes) => {
          const notebook = KINDS[kind](size);
          const model = plain(notebook);
          test(
            notebook,
            wishes.map(each => carryOut(model, each)),
            model
          );
        }
      ),
      SEEDED
    );

  test('takes any list of edits as a plain array does', () =>
    check((notebook, edits, expected) => {
      notebook.apply(planEdits(notebook, edits, IDLE));
      expect(plain(notebook)).toEqual(expected);
      expect(new Set(notebook.cells.map(cell => cell.id)).size).toBe(
        expected.length
      );
    }));

  test('is left as it was when the last edit fails', () =>
    check((notebook, edits) => {
      const before = plain(notebook);
      const failing: Edit = { action: 'delete', cellId: 'absent' };
      expect(() => planEdits(notebook, [...edits, failing], IDLE)).toThrow(
        /no cell "absent"/
      );
      expect(plain(notebook)).toEqual(before);
    }));

  test('is as it was once the edits are undone', () =>
    check((notebook, edits) => {
      const before = plain(notebook);
      const changes = planEdits(notebook, edits, IDLE);
      notebook.apply(changes);
      const undo = planUndo(notebook.cells, changes, IDLE.isBusy);
      notebook.apply(undo.changes);
      expect(undo.keptCellIds).toEqual([]);
      expect(plain(notebook)).toEqual(before);
    }));
});
