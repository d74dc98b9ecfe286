import { OPERATIONS_PER_WORLD, simulate } from './random/simulation';

/** Each world has the next seed, so a seed that failed is the first to be played. */
const FIRST_SEED = Number(process.env.JUPYTER_WEBMCP_SEED ?? 1);
const WORLDS = 10_000 / OPERATIONS_PER_WORLD;
const LOGGED_LINES = 60;
const LOGGED_LENGTH = 500;
const FEWEST = 5;

const OUTCOMES = [
  'add_cell succeeded',
  'delete_cell succeeded',
  'edit_cell succeeded',
  'edit_notebook succeeded',
  'run_cell succeeded',
  'run_code succeeded',
  'save_notebook succeeded',
  'write_file succeeded',
  'pending',
  'ABORTED',
  'BLOCKED',
  'CONFLICT',
  'DECLINED',
  'EXECUTION_ERROR',
  'KERNEL_RESTARTED',
  'NOT_FOUND',
  'READ_ONLY',
  'STALE_CELL',
  'STALE_FILE',
  'saved: true',
  'a conflict was settled',
  'a failure skipped cells',
  'a file was followed',
  'a file was merged',
  'a result left out a hidden cell',
  'a run in a changed kernel',
  'a run outlived its page',
  "an agent removed a user's line",
  'undo changed text'
];

test('the promises hold while agents, a user and a program work at random', async () => {
  const counts = new Map(OUTCOMES.map(name => [name, 0]));
  for (let seed = FIRST_SEED; seed < FIRST_SEED + WORLDS; seed++) {
    const stage = await simulate(seed);
    if (stage.faults.length) {
      const last = stage.log
        .slice(-LOGGED_LINES)
        .map(line => line.slice(0, LOGGED_LENGTH));
      throw new Error(
        [`JUPYTER_WEBMCP_SEED=${seed}`, ...last, stage.faults[0]].join('\n')
      );
    }
    stage.operations.forEach(name => counts.set(name, counts.get(name) ?? 0));
    counts.forEach((sum, name) =>
      counts.set(name, sum + (stage.counts.get(name) ?? 0))
    );
  }
  expect([...counts].filter(([, count]) => count < FEWEST)).toEqual([]);
}, 120_000);

test('a seed plays the same way each time', async () => {
  const { log } = await simulate(FIRST_SEED);
  await simulate(FIRST_SEED + 1);
  expect((await simulate(FIRST_SEED)).log).toEqual(log);
});
