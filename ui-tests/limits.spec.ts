import { truncateSync } from 'node:fs';
import { LIMITS } from '../src/engine/core/limits';
import {
  expect,
  openNotebook,
  test,
  waitForFile,
  type Result
} from './support';

const TOO_LARGE = { success: false, code: 'TOO_LARGE' };

test('arguments, lists of cells and documents past their limits are refused', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['x']);
  const content = 'x'.repeat(LIMITS.argumentBytes);
  expect(await lab.call('add_cell', { notebookPath, content })).toMatchObject(
    TOO_LARGE
  );
  const cells = Array(LIMITS.cellsPerCall + 1).fill({ content: '' });
  expect(await lab.call('add_cell', { notebookPath, cells })).toMatchObject(
    TOO_LARGE
  );
  expect(files.readNotebook('a.ipynb').cells).toHaveLength(1);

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

test('a walk past its limit is refused', async ({ lab, files }) => {
  for (let index = 0; index <= LIMITS.walkEntries; index++) {
    files.write(`${index % 20}/${index}`, '');
  }
  expect(
    await lab.settle(
      lab.call('list_directory', { path: files.folder, recursive: true })
    )
  ).toMatchObject(TOO_LARGE);
});

test('past the limit of calls in flight, the kernel can still be restarted', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['x']);
  await openNotebook(lab, notebookPath, { kernel: true });
  const results: Result[] = await lab.page.evaluate(
    ({ count, args }) =>
      Promise.all(
        Array.from({ length: count }, (_, index) =>
          window.jupyterapp.commands.execute('jupyter-webmcp:run-code', {
            ...args,
            code: `${args.code} # ${index}`
          })
        )
      ),
    {
      count: LIMITS.callsInFlight + 1,
      args: { notebookPath, code: waitForFile('never'), timeout: 1 }
    }
  );
  expect(results.filter(result => result.status !== 'pending')).toMatchObject([
    TOO_LARGE
  ]);
  expect(
    (await lab.settle(lab.call('restart_kernel', { notebookPath }))).success
  ).toBe(true);
  const last = results[LIMITS.callsInFlight - 1];
  expect((await lab.settle(last)).code).toBe('KERNEL_RESTARTED');
  await lab.ok('read_notebook', { notebookPath });
});

test('a cell that prints without end is cut with a mark, open or closed', async ({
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
  for (const place of ['closed', 'open']) {
    const source = `import itertools\nfor i in itertools.count():\n    print(f"{i:>40}")\n    if i == 400_000: open("${place}", "w")`;
    const notebookPath = files.writeNotebook(`${place}.ipynb`, [source]);
    if (place === 'open')
      await openNotebook(app, notebookPath, { kernel: true });
    const running = await app.call('run_cell', {
      notebookPath,
      all: true,
      timeout: 1
    });
    await expect
      .poll(() => files.exists(place), { timeout: 60_000 })
      .toBe(true);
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
  }
});
