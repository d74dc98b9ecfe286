import { LIMITS } from '../core/limits';
import { refusal } from './support/refusal';
import { finish, World, worldWith } from './support/world';

const TOO_LARGE = refusal('TOO_LARGE');

/** For a limit that takes long to reach. */
function lower(limit: keyof typeof LIMITS, value: number): void {
  jest.replaceProperty(LIMITS as Record<string, number>, limit, value);
}

afterEach(() => jest.restoreAllMocks());

test('arguments and lists of cells past their limits are refused', async () => {
  const { agent, notebookPath, sources } = worldWith('closed', ['x']);
  for (const args of [
    { content: 'x'.repeat(LIMITS.argumentBytes) },
    { cells: Array(LIMITS.cellsPerCall + 1).fill({ content: '' }) }
  ]) {
    const { code } = await agent.call('add_cell', { notebookPath, ...args });
    expect(code).toBe('TOO_LARGE');
  }
  expect(sources()).toEqual(['x']);
});

test('a document past its limit is not loaded', async () => {
  const { world, agent, notebookPath } = worldWith('closed', ['x']);
  const path = world.write('a.txt', '');
  const stat = world.storage.stat.bind(world.storage);
  world.storage.stat = each => ({
    ...stat(each)!,
    size: LIMITS.documentBytes + 1
  });
  for (const [tool, args] of [
    ['read_notebook', { notebookPath }],
    ['read_file', { filePath: path }],
    ['open_document', { path }]
  ] as const) {
    expect(await agent.call(tool, args)).toMatchObject(TOO_LARGE);
  }
});

test('a walk past its limit is refused, also through folders without end', async () => {
  const world = new World();
  let listings = 0;
  world.storage.list = async folder =>
    Array.from({ length: ++listings > 100 ? 0 : 1000 }, (_, index) => ({
      path: `${folder}/${index}`,
      type: index ? 'file' : 'directory',
      size: 0
    }));
  expect(
    await world.agent.call('list_directory', { recursive: true })
  ).toMatchObject(TOO_LARGE);
  expect(listings).toBe(LIMITS.walkEntries / 1000 + 1);
});

test('past the limit of calls in flight, the kernel can still be restarted', async () => {
  lower('callsInFlight', 5);
  const { agent, notebookPath } = worldWith('open', ['x']);
  const results = await finish(
    Promise.all(
      Array.from({ length: LIMITS.callsInFlight + 1 }, (_, index) =>
        agent.send('run_code', {
          notebookPath,
          code: `wait_for("${index}")`,
          timeout: 1
        })
      )
    )
  );
  expect(results.filter(({ status }) => status !== 'pending')).toMatchObject([
    TOO_LARGE
  ]);
  await agent.ok('restart_kernel', { notebookPath });
  const last = results[LIMITS.callsInFlight - 1];
  expect((await agent.settle(last)).code).toBe('KERNEL_RESTARTED');
  await agent.ok('read_notebook', { notebookPath });
});

test('a closed notebook keeps the head and the tail of too much output, with a mark', async () => {
  const limit = 10_000;
  lower('keptOutputCharacters', limit);
  const lines = Array.from({ length: 40 }, (_, i) => `print("${i} " * 400)`);
  const { agent, notebookPath, live } = worldWith('closed', [lines.join('\n')]);
  await agent.ok('run_cell', { notebookPath, all: true });
  const text = live()
    .cells[0].outputs.map((output: { text: string }) => output.text)
    .join('');
  expect(text.length).toBeLessThan(limit * 1.1);
  expect(text).toMatch(/^0 0 [^]*too much output to keep[^]* 39 39 \n$/);
});
