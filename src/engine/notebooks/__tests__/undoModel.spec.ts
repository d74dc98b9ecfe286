import fc from 'fast-check';

import type { ICell } from '../cell';
import { blankCell, JsonCell } from '../cell';
import { applyChange, Draft } from '../draft';
import { planUndo } from '../planUndo';

/** The agent's changes to one cell, each as its text before and after. */
type Rewrites = string[][];

function undo(current: string, rewrites: Rewrites): string | undefined {
  const done = rewrites.map(texts => {
    const [before, after] = texts.map(text => ({
      index: 0,
      cell: blankCell('raw', text)
    }));
    return { id: 'a', before, after };
  });
  const cells = [new JsonCell('a', blankCell('raw', current))];
  const { changes, keptCellIds } = planUndo(cells, done, () => false);
  expect(changes.length > 0).toBe(keptCellIds.length === 0);
  return changes.at(-1)?.after!.cell.source as string | undefined;
}

/** A line that keeps its identity, and what one person did to it. */
interface ILine {
  by: 'nobody' | 'agent' | 'user';
  did: 'add' | 'remove' | 'change';
  old: string;
  next: string;
}

const letter = fc.constantFrom('a', 'b', 'c', '');
const story = fc.array<ILine>(
  fc.record({
    by: fc.constantFrom('nobody', 'nobody', 'nobody', 'agent', 'user'),
    did: fc.constantFrom('add', 'remove', 'change'),
    old: letter,
    next: letter
  }),
  { minLength: 3, maxLength: 10 }
);

/** The text with only these people's edits in it. */
function linesWith(lines: ILine[], ...people: string[]): string[] {
  return lines.flatMap(({ by, did, old, next }) => {
    if (people.includes(by)) {
      return did === 'remove' ? [] : next;
    }
    return by !== 'nobody' && did === 'add' ? [] : old;
  });
}

function mostInCommon(a: string[], b: string[]): number {
  let row = [0, ...b.map(() => 0)];
  for (const line of a) {
    const above = row;
    row = [0];
    b.forEach((other, j) =>
      row.push(line === other ? above[j] + 1 : Math.max(above[j + 1], row[j]))
    );
  }
  return row.at(-1)!;
}

/** Whether the texts tell the story. They cannot show a line that was removed and typed again. */
function shows(lines: ILine[]): boolean {
  const edited = linesWith(lines, 'agent');
  const isShortest = (who: string, other: string[]): boolean =>
    mostInCommon(edited, other) ===
    linesWith(
      lines.filter(({ by }) => by !== who),
      'agent'
    ).length;
  return (
    isShortest('agent', linesWith(lines)) &&
    isShortest('user', linesWith(lines, 'agent', 'user'))
  );
}

/** Whether both edited one run of lines in a way that leaves their order open. */
function interleaves(lines: ILine[]): boolean {
  const marks = lines
    .map(({ by, did }) => (by === 'nobody' ? ' ' : by[0] + did[0]))
    .join('');
  return marks
    .split(' ')
    .some(
      run => /^(..)*(ar|ua)/.test(run) && /^(..)*a/.test(run) && /u/.test(run)
    );
}

function play(lines: ILine[]): [result: string | undefined, wanted: string] {
  const [old, edited, current, wanted] = [
    [],
    ['agent'],
    ['agent', 'user'],
    ['user']
  ].map(people => ['top', ...linesWith(lines, ...people)].join('\n'));
  return [undo(current, [[old, edited]]), wanted];
}

test("among like lines, undo takes back the agent's own or none", () => {
  let merges = 0;
  fc.assert(
    fc.property(story, lines => {
      const isBack =
        linesWith(lines).join() === linesWith(lines, 'agent', 'user').join();
      fc.pre(shows(lines) && !interleaves(lines) && !isBack);
      const [result, wanted] = play(lines);
      expect([wanted, undefined]).toContain(result);
      const people = new Set(lines.map(({ by }) => by));
      merges += Number(result !== undefined && people.size === 3);
    }),
    { seed: 11, numRuns: 5000 }
  );
  expect(merges).toBeGreaterThan(500);
});

test('where no two lines are alike, edits to different lines always merge', () => {
  fc.assert(
    fc.property(story, alike => {
      fc.pre(!interleaves(alike));
      const [result, wanted] = play(
        alike.map((line, i) => ({ ...line, old: `o${i}`, next: `n${i}` }))
      );
      expect(result).toBe(wanted);
    }),
    { seed: 12, numRuns: 1000 }
  );
});

test('a second undo changes no text', () => {
  const text = fc.array(letter, { maxLength: 6 }).map(all => all.join('\n'));
  const rewrites = fc.array(fc.tuple(text, text), {
    minLength: 1,
    maxLength: 2
  });
  fc.assert(
    fc.property(text, rewrites, (current, rewrites) => {
      const once = undo(current, rewrites) ?? current;
      expect(undo(once, rewrites) ?? once).toBe(once);
    }),
    { seed: 13, numRuns: 5000 }
  );
});

test('a cell is undone whole or not at all', () => {
  const rewrites = [
    ['a\nb\nc', 'A\nb\nc'],
    ['A\nb\nc', 'A\nb']
  ];
  expect(undo('mine\nb', rewrites)).toBeUndefined();
  expect(undo('A\nmine', rewrites)).toBe('a\nmine\nc');
});

test("with no edit of the user's, undo restores the notebook, also if done twice", () => {
  const step = fc.tuple(fc.nat(2), fc.nat(9), fc.nat(9), letter);
  const texts = (cells: ICell[]) => cells.map(({ id, source }) => [id, source]);
  fc.assert(
    fc.property(fc.array(step, { maxLength: 6 }), steps => {
      const start = [...'pqrstuv'].map(
        id => new JsonCell(id, blankCell('raw', 'a'))
      );
      const agent = new Draft(start);
      steps.forEach(([kind, from, to, text], n) => {
        const { length } = agent.cells;
        if (kind === 0) {
          agent.insert(to % length, `new${n}`, blankCell('raw', text));
        } else if (kind === 1) {
          agent.remove(from % length);
        } else {
          agent.replace(
            from % length,
            () => blankCell('raw', text),
            to % length
          );
        }
      });
      const cells = [...agent.cells];
      for (let times = 0; times < 2; times++) {
        const plan = planUndo(cells, agent.changes, () => false);
        plan.changes.forEach(change => applyChange(cells, change));
        expect(texts(cells)).toEqual(texts(start));
      }
    }),
    { seed: 14, numRuns: 1000 }
  );
});
