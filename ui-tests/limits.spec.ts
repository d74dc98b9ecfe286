import { truncateSync } from 'node:fs';
import { LIMITS } from '../src/engine/core/limits';
import { expect, openNotebook, test, type Result } from './support';

const TOO_LARGE = { success: false, code: 'TOO_LARGE' };

test('documents past their limit are refused', async ({ lab, files }) => {
  const [notebook, text] = ['huge.ipynb', 'huge.txt'].map(name => {
    const path = files.write(name, '');
    truncateSync(files.hostPath(name), LIMITS.documentBytes + 1);
    return path;
  });
  expect(
    await lab.call('read_notebook', { notebookPath: notebook })
  ).toMatchObject(TOO_LARGE);
  expect(await lab.call('read_file', { filePath: text })).toMatchObject(
    TOO_LARGE
  );
  expect(await lab.call('open_document', { path: text })).toMatchObject(
    TOO_LARGE
  );
});

test("an open notebook's cell that prints without end is cut with a mark", async ({
  startJupyter,
  openApp
}) => {
  test.slow();
  // The server's own limit on the rate of output would cut it first.
  const jupyter = await startJupyter({
    args: ['--ZMQChannelsWebsocketConnection.limit_rate=False']
  });
  const { files } = jupyter;
  const app = await openApp(jupyter.pageUrl());
  const source = `import itertools\nfor i in itertools.count():\n    print(f"{i:>40}")\n    if i == 400_000: open("far", "w")`;
  const notebookPath = files.writeNotebook('a.ipynb', [source]);
  await openNotebook(app, notebookPath, { kernel: true });
  const running = await app.call('run_cell', {
    notebookPath,
    all: true,
    timeout: 1
  });
  await expect.poll(() => files.exists('far'), { timeout: 60_000 }).toBe(true);
  await app.ok('interrupt_kernel', { notebookPath });
  expect((await app.settle(running)).errorName).toBe('KeyboardInterrupt');
  await app.ok('save_notebook', { notebookPath });

  const { outputs } = files.readNotebook(notebookPath).cells[0];
  const text = outputs.map((output: Result) => output.text ?? '').join('');
  expect(text.length).toBeLessThan(LIMITS.keptOutputCharacters * 1.1);
  expect(text.includes('too much output to keep')).toBe(true);
  const numbers: number[] = text.match(/^ +\d+$/gm).map(Number);
  expect(
    numbers.slice(0, 50_000).every((number, index) => number === index)
  ).toBe(true);
  expect(numbers.at(-2)).toBeGreaterThanOrEqual(399_999);
});
