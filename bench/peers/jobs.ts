import assert from 'node:assert/strict';
import { LOAD_TRIPS, type Cell, type Generator } from '../lib/generate';
import { reassigned, type Tasks } from './tasks';

/** What there is to see after a job, none of it through the product under test. */
export interface Outcome {
  /** The text of every result that the agent received. */
  seen: string;
  /** The cells of the stored file. */
  cells: any[];
  /** Prints a Python expression in the notebook's kernel. */
  evaluate(expression: string): Promise<string>;
}

export interface Job<Kind extends keyof Tasks = keyof Tasks> {
  title: string;
  kind: Kind;
  task: Omit<Tasks[Kind], 'path'>;
  /** Open in front at the start, with an idle kernel that holds `trips`. */
  notebook?: any;
  /** Its time is the loop's, and is left out. */
  untimed?: boolean;
  check(outcome: Outcome): void | Promise<void>;
}

const LARGE = 300;

export function generatedJobs(generator: Generator): Job[] {
  return [create, reassign, debug, rerun, read, rename, follow, inspect].map(
    (make, index) => {
      const job = make(generator);
      return { ...job, title: `${index + 1}. ${job.title}` };
    }
  );
}

function create(generator: Generator): Job<'create'> {
  const cells = generator.analysis(19);
  cells.splice(1, 0, { source: LOAD_TRIPS });
  return {
    title: 'Create, run and save 20 cells',
    kind: 'create',
    task: { cells },
    check(outcome) {
      // Two peers start a notebook with a cell of their own, which may stay.
      const written = outcome.cells.slice(-cells.length);
      assertSources(written, cells);
      assertRanAndSeen(written, outcome.seen);
    }
  };
}

function reassign(generator: Generator): Job<'reassign'> {
  const cells = generator.finishedAnalysis(LARGE);
  const index = LARGE / 2 + generator.below(LARGE / 6);
  cells[index] = {
    source:
      'tip_share = 0.15\ngenerous = trips["tip"] > tip_share * trips["fare"]'
  };
  for (const later of [index + 20, index + 45]) {
    cells[later] = { source: 'expected_tip = tip_share * trips["fare"]' };
  }
  const task = { name: 'tip_share', value: '0.2', run: true };
  return {
    title: `Find, change and run a line in ${LARGE} cells`,
    kind: 'reassign',
    task,
    notebook: generator.notebook(cells),
    async check(outcome) {
      assertSources(outcome.cells, withReassignment(cells, task));
      assert.equal(await outcome.evaluate('tip_share'), '0.2');
    }
  };
}

function debug(generator: Generator): Job<'debug'> {
  const cells = generator.finishedAnalysis(12);
  const source = `def summarise(frame):
    paid = frame[frame["fare"] > minimum]
    by_zone = paid.groupby("Zone")["fare"].mean()
    best = by_zone.argmaximum()
    label = "Best zone " + best
    share = float("12%")
    return label, share / 0

summarise(trip)`;
  const fixes: [string, string][] = [
    ['(trip)', '(trips)'],
    ['> minimum', '> 5'],
    ['"Zone"', '"zone"'],
    ['argmaximum', 'argmax'],
    ['+ best', '+ str(best)']
  ];
  const fixed = fixes.reduce((text, fix) => text.replace(...fix), source);
  return {
    title: 'Five rounds of edit, run, traceback',
    kind: 'debug',
    task: { marker: 'def summarise', fixes },
    notebook: generator.notebook([...cells, { source }]),
    check({ seen, cells: stored }) {
      assertSources(stored, [...cells, { source: fixed }]);
      assert.equal(stored.at(-1).outputs[0].ename, 'ValueError');
      // Each error, and the traceback's pointer to its line.
      const errors = ['Name', 'Key', 'Attribute', '(Type|UFunc\\w*)', 'Value'];
      errors.forEach((error, round) => {
        assert.match(seen, new RegExp(`${error}Error`));
        assert.match(seen, new RegExp(`> ${round + 2} `));
      });
    }
  };
}

function rerun(generator: Generator): Job<'rerun'> {
  const cells = Array.from({ length: 50 }, (_, i) => generator.code(i));
  return {
    title: 'Rerun 50 cells',
    kind: 'rerun',
    task: {},
    notebook: generator.notebook(cells),
    check: outcome => assertRanAndSeen(outcome.cells, outcome.seen)
  };
}

function read(generator: Generator): Job<'read'> {
  const cells = generator.finishedAnalysis(LARGE);
  return {
    title: `Read ${LARGE} cells`,
    kind: 'read',
    task: { outputs: true },
    notebook: generator.notebook(cells),
    check({ seen }) {
      assertSeen(
        seen,
        cells.map(cell => cell.source)
      );
      assertSeen(seen, cells.map(printedBy));
    }
  };
}

function rename(generator: Generator): Job<'rename'> {
  const cells = generator.finishedAnalysis(60);
  [
    'tmp = trips.dropna(subset=["tip"]).copy()',
    'tmp["speed"] = tmp["distance"] / tmp["minutes"]',
    'print(f"{len(tmp)} trips have a tip")',
    'fastest = tmp.nlargest(10, "speed")\nprint(fastest["fare"].mean().round(2))',
    'tmp["share"] = tmp["tip"] / tmp["fare"]\nprint(tmp["share"].median().round(3))',
    'zones = tmp.groupby("zone").size()\nprint(zones.to_dict())'
  ].forEach((source, n) => (cells[9 * n + generator.below(9)] = { source }));
  return {
    title: 'Rename in six cells and rerun them',
    kind: 'rename',
    task: { from: 'tmp', to: 'tipped' },
    notebook: generator.notebook(cells),
    async check(outcome) {
      const renamed = cells.map(({ source }) => ({
        source: source.replaceAll('tmp', 'tipped')
      }));
      assertSources(outcome.cells, renamed);
      assertRanAndSeen(
        outcome.cells.filter(cell => cell.source.includes('tipped')),
        outcome.seen
      );
      assert.equal(await outcome.evaluate('"share" in tipped'), 'True');
    }
  };
}

function follow(generator: Generator): Job<'follow'> {
  const source = `import time
from tqdm import tqdm

total = 0
for step in tqdm(range(300)):
    time.sleep(0.1)
    total += step
print("The total is", total)`;
  return {
    title: 'Follow a 30 s progress bar',
    kind: 'follow',
    task: {},
    notebook: generator.notebook([{ source }]),
    untimed: true,
    async check({ seen, evaluate }) {
      assertSeen(seen, [`The total is ${await evaluate('total')}`]);
    }
  };
}

function inspect(generator: Generator): Job<'inspect'> {
  const code = 'trips.isna().sum().to_dict()';
  return {
    title: "Learn a dataframe's columns and gaps",
    kind: 'inspect',
    task: { code },
    notebook: generator.notebook(generator.finishedAnalysis(12)),
    async check({ seen, evaluate }) {
      assertSeen(seen, (await evaluate(code)).slice(1, -1).split(', '));
    }
  };
}

export function withReassignment(
  cells: Cell[],
  task: { name: string; value: string }
): Cell[] {
  return cells.map(cell => ({ source: reassigned(cell.source, task) }));
}

export function assertSources(actual: Cell[], expected: Cell[]): void {
  assert.equal(actual.length, expected.length, 'The cell count is wrong.');
  actual.forEach(({ source }, i) => assert.equal(source, expected[i].source));
}

/** White space aside, as some products indent or trim what they show. */
export function assertSeen(seen: string, texts: string[]): void {
  const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const all = squeeze(seen);
  const missing = texts.map(squeeze).filter(text => !all.includes(text));
  assert(
    missing.length === 0,
    `The agent never saw ${missing.length} of ${texts.length} texts, such as "${missing[0]?.slice(0, 40)}".`
  );
}

function assertRanAndSeen(cells: any[], seen: string): void {
  let last = 0;
  for (const cell of cells.filter(({ cell_type }) => cell_type === 'code')) {
    assert(cell.execution_count > last, 'A cell did not run in its turn.');
    last = cell.execution_count;
    assert.equal(printedBy(cell) !== '', cell.source.includes('print('));
    assert(cell.outputs.every((output: any) => !output.ename));
  }
  assertSeen(seen, cells.map(printedBy));
}

function printedBy({ outputs = [] }: any): string {
  return outputs.map((output: any) => output.text ?? '').join('');
}
