import { truncateSync } from 'node:fs';
import { LIMITS } from '../src/core/limits';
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

for (const place of ['open', 'closed']) {
  test(`a cell that prints without end is cut with a mark in a notebook that is ${place}`, async ({
    lab,
    files
  }) => {
    const source =
      'import itertools\nfor i in itertools.count():\n    print(f"{i:>40}")\n    if i == 400_000: open("flooded", "w")';
    const notebookPath = files.writeNotebook('a.ipynb', [source]);
    if (place === 'open')
      await openNotebook(lab, notebookPath, { kernel: true });
    const running = await lab.call('run_cell', {
      notebookPath,
      all: true,
      timeout: 1
    });
    await expect
      .poll(() => files.exists('flooded'), { timeout: 40_000 })
      .toBe(true);
    await lab.ok('interrupt_kernel', { notebookPath });
    expect((await lab.settle(running)).errorName).toBe('KeyboardInterrupt');
    await lab.ok('save_notebook', { notebookPath });

    const text = files
      .readNotebook('a.ipynb')
      .cells[0].outputs.map((output: Result) => output.text ?? '')
      .join('');
    expect(text.length).toBeLessThan(LIMITS.keptOutputCharacters * 1.1);
    expect(text.includes('too much output to keep')).toBe(true);
    const numbers = text.match(/^ +\d+$/gm).map(Number);
    expect(
      numbers
        .slice(0, 50_000)
        .every((number: number, index: number) => number === index)
    ).toBe(true);
    expect(numbers.at(-2)).toBeGreaterThanOrEqual(400_000);
  });
}
