import type * as nbformat from '@jupyterlab/nbformat';
import fc from 'fast-check';

import { splices } from '../../../core/splices';
import { accessIn, stricter } from '../../../guardrails/access';
import type { INotebookContent } from '../../../ports/documents';
import { JsonCell } from '../../cell';
import { withChanges } from '../../draft';
import { sameWork } from '../cellParts';
import { matchCells } from '../matchCells';
import { mergeNotebooks } from '../mergeNotebooks';
import { changesTo } from '../planMerge';

const RUNS = { seed: 12, numRuns: 400 };
const KINDS = ['add', 'delete', 'move', 'edit', 'run', 'tag', 'level'] as const;

type Step = [kind: (typeof KINDS)[number], cell: number, other: number];
type Cell = { id: string; cell: any };

const stepsOf = (kinds: readonly Step[0][] = KINDS) =>
  fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(20), fc.nat(20)), {
    maxLength: 6
  });

function code(source: string, rest: object = {}): nbformat.ICell {
  const run = { execution_count: null, outputs: [] };
  return { cell_type: 'code', source, metadata: {}, ...run, ...rest };
}

function notebook(cells: Cell[]): INotebookContent {
  return { cells, metadata: {} };
}

/** Five cells of three lines, with no word twice. */
const BASE = notebook(
  [...'abcde'].map(id => ({ id, cell: code(`${id}0\n${id}1\n${id}2`) }))
);

/** Every word that a side writes begins with its name. */
function after(side: string, steps: Step[], start = BASE): INotebookContent {
  const cells: Cell[] = JSON.parse(JSON.stringify(start.cells));
  steps.forEach(([kind, at, other], step) => {
    const word = `${side}${step}`;
    const index = at % cells.length;
    const cell = cells[index]?.cell;
    if (kind === 'add' || !cell) {
      cells.splice(at % (cells.length + 1), 0, { id: word, cell: code(word) });
    } else if (kind === 'delete' || kind === 'move') {
      const taken = cells.splice(index, 1);
      cells.splice(other % 5, 0, ...(kind === 'move' ? taken : []));
    } else if (kind === 'edit') {
      const lines = cell.source.split('\n');
      cell.source = lines.with(other % lines.length, word).join('\n');
    } else if (kind === 'run') {
      cell.outputs = [{ output_type: 'stream', name: 'stdout', text: word }];
      cell.execution_count = other + 1;
      cell.metadata.trusted = side === 'ours';
    } else if (kind === 'tag') {
      cell.metadata.tags = [...(cell.metadata.tags ?? []), word];
    } else {
      const access = ['write', 'read', 'none'][other % 3];
      cell.metadata.jupyter_webmcp = { access };
    }
  });
  return notebook(cells);
}

function forBothSides(
  check: (ours: INotebookContent, theirs: INotebookContent) => void,
  kinds?: Step[0][]
): void {
  fc.assert(
    fc.property(stepsOf(kinds), stepsOf(kinds), (mine, its) =>
      check(after('ours', mine), after('theirs', its))
    ),
    RUNS
  );
}

const idsOf = ({ cells }: INotebookContent) => cells.map(({ id }) => id);
const linesOf = (cells: readonly { cell?: any }[]): string[] =>
  cells.flatMap(({ cell }) => cell?.source.split('\n') ?? []);

test('with changes on one side only, or the same on both, the merge is that side', () => {
  forBothSides(side => {
    for (const [ours, theirs] of [
      [BASE, side],
      [side, BASE],
      [side, side]
    ]) {
      const { merged, conflicts } = mergeNotebooks(BASE, ours, theirs);
      expect(conflicts).toEqual([]);
      expect(idsOf(merged)).toEqual(idsOf(side));
      expect(sameWork(merged, side)).toBe(true);
    }
  });
});

test('every line that either side wrote is there once, or is put to the user', () => {
  forBothSides((ours, theirs) => {
    const { merged, conflicts } = mergeNotebooks(BASE, ours, theirs);
    const lines = linesOf(merged.cells);
    const asked = linesOf(conflicts.map(each => ({ cell: each.theirs })));
    const written = (side: INotebookContent, name: string) =>
      linesOf(side.cells).filter(line => line.startsWith(name));
    expect(new Set(lines).size).toBe(lines.length);
    expect(lines).toEqual(expect.arrayContaining(written(ours, 'ours')));
    expect([...lines, ...asked]).toEqual(
      expect.arrayContaining(written(theirs, 'theirs'))
    );
  });
});

test('a second merge changes nothing, and asks the same until the user chooses', () => {
  forBothSides((ours, theirs) => {
    const first = mergeNotebooks(BASE, ours, theirs);
    const second = mergeNotebooks(first.base, first.merged, theirs);
    const asked = (each: typeof first) => each.conflicts.map(c => c.id).sort();
    expect(second.merged).toEqual(first.merged);
    expect(asked(second)).toEqual(asked(first));
    for (const [side, wanted] of [
      ['ours', ours],
      ['theirs', theirs]
    ] as const) {
      const chosen = mergeNotebooks(first.base, first.merged, theirs, {
        choiceFor: () => side
      });
      expect(chosen.conflicts).toEqual([]);
      for (const id of asked(first)) {
        const textIn = ({ cells }: INotebookContent) =>
          cells.find(each => each.id === id)?.cell.source;
        expect(textIn(chosen.merged)).toBe(textIn(wanted));
      }
    }
  });
});

test("the file loosens no level, and its outputs never get the page's trust", () => {
  const start = after('base', [
    ['level', 0, 2],
    ['level', 1, 1],
    ['run', 2, 0]
  ]);
  const levelOf = (cell: any) => accessIn(cell.metadata.jupyter_webmcp);
  fc.assert(
    fc.property(stepsOf(), stepsOf(), (mine, its) => {
      const ours = after('ours', mine, start);
      const theirs = after('theirs', its, start);
      const { merged } = mergeNotebooks(start, ours, theirs);
      for (const { id, cell } of merged.cells as Cell[]) {
        const own = ours.cells.find(each => each.id === id)?.cell ?? cell;
        expect(stricter(levelOf(own), levelOf(cell))).toBe(levelOf(cell));
        const isOurs = !!cell.outputs[0]?.text.startsWith('ours');
        expect(!!cell.metadata.trusted).toBe(isOurs);
      }
    }),
    RUNS
  );
});

test('the planned changes make the merged notebook, and move no pinned cell', () => {
  forBothSides((ours, theirs) => {
    const { merged } = mergeNotebooks(BASE, ours, theirs);
    const cells = ours.cells.map(({ id, cell }) => new JsonCell(id, cell));
    const pinned = cells[2]?.id;
    const changes = changesTo(cells, merged.cells, new Set([pinned]));
    const made = notebook(
      withChanges(cells, changes).map(c => ({ id: c.id, cell: c.toJSON() }))
    );
    expect(idsOf(made)).toEqual(idsOf(merged));
    expect(sameWork(made, merged)).toBe(true);
    for (const { id, before, after } of changes) {
      const moves = !!before && !!after && before.index !== after.index;
      expect(id === pinned && moves).toBe(false);
    }
  });
});

test('with no ids, cells that were moved, run or partly edited are known again', () => {
  const kinds: Step[0][] = ['move', 'run', 'tag'];
  fc.assert(
    fc.property(stepsOf(kinds), stepsOf(['edit']), (others, edits) => {
      const firstLines = edits.map(([kind, at]): Step => [kind, at, 0]);
      const theirs = after('theirs', [...others, ...firstLines]);
      const found = theirs.cells.map(({ cell }, i) => ({ id: `n${i}`, cell }));
      expect(matchCells(BASE.cells, found, false)).toEqual(theirs.cells);
    }),
    RUNS
  );
});

test.each([
  ['a cell rewritten in its place', 'a b c', 'a x c', '0 1 2'],
  ['a cell added above', 'a b', 'x a b', 'new 0 1'],
  ['a cell added beside a rewritten one', 'a b', 'x y b', 'new new 1'],
  ['cells with one text', 'p a p b', 'a p b', '1 2 3']
])('with no ids, %s', (_, before, now, expected) => {
  const cellsOf = (text: string, id: (index: number) => string) =>
    text.split(' ').map((source, i) => ({ id: id(i), cell: code(source) }));
  const known = cellsOf(before, String);
  const matched = matchCells(
    known,
    cellsOf(now, () => 'new'),
    false
  );
  expect(idsOf(notebook(matched)).join(' ')).toBe(expected);
});

test("with no ids, the user's lines go into no cell that only stands in the same place", () => {
  const [known, open] = ['a', 'a\nmine'].map(s => [{ id: 'a', cell: code(s) }]);
  const found = [{ id: 'new', cell: code('x') }];
  expect(matchCells(known, found, false, open)).toEqual(found);
});

test("a file's lists of lines are no change", () => {
  const outputsOf = (...texts: string[][]) =>
    texts.map(text => ({ output_type: 'stream', name: 'stdout', text }));
  const [model, file] = [
    code('a\nb', { outputs: outputsOf(['1\n2\n']) }),
    code('', { source: ['a\n', 'b'], outputs: outputsOf(['1\n'], ['2\n']) })
  ].map(cell => notebook([{ id: 'a', cell }]));
  expect(sameWork(model, file)).toBe(true);
});

test('splices turn one text into the other, and leave the lines between them', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '😀') });
  fc.assert(
    fc.property(text, text, (from, to) => {
      const made = splices(from, to).reduce(
        (all, [start, end, part]) =>
          all.slice(0, start) + part + all.slice(end),
        from
      );
      expect(made).toBe(to);
    }),
    RUNS
  );
  expect(splices('a\nb\nc', 'x\nb\ny')).toEqual([
    [4, 5, 'y'],
    [0, 1, 'x']
  ]);
});
