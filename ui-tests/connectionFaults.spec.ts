import type { Request } from '@playwright/test';
import {
  expect,
  openNotebook,
  sourcesOf,
  startRun,
  test,
  waitForFile
} from './support';
import { during, duringAll, failure, isWrite, Network } from './support/faults';

// These hold or fail the engine's requests, which a browser sees only where a page runs it.
test.use({ keeper: false });

const UNREACHABLE = failure('SERVER_ERROR', /cannot be reached|is down/);

for (const fault of ['the network drops', 'the server stops']) {
  test(`when ${fault} in the middle of calls, each says so, and the next works`, async ({
    startJupyter,
    openApp
  }) => {
    test.slow();
    const jupyter = await startJupyter();
    const { files } = jupyter;
    const network = new Network(jupyter);
    const app = await openApp(await network.start());
    const [fail, recover] =
      fault === 'the network drops'
        ? [() => network.drop(), () => network.restore()]
        : [() => jupyter.stop(), () => jupyter.start()];
    const cells = [`${waitForFile('go')}\nprint("late")`, '6 * 7'];
    const [closed, open, unread] = ['closed', 'open', 'unread'].map(name =>
      files.writeNotebook(`${name}.ipynb`, cells)
    );
    try {
      await openNotebook(app, open, { kernel: true });
      await app.ok('add_cell', {
        notebookPath: closed,
        content: 'reported saved'
      });
      await app.ok('add_cell', { notebookPath: open, content: 'in the page' });
      const runs = [
        await startRun(app, 'run_cell', { notebookPath: closed, cellId: 'c0' }),
        await startRun(app, 'run_cell', { notebookPath: open, cellId: 'c0' })
      ];

      await duringAll(
        app.page,
        [
          request => /unread.*content=1/.test(request.url()),
          ...[closed, open].map(
            name => (request: Request) =>
              isWrite(request) && request.url().includes(name)
          )
        ],
        fail
      );
      const calls = [
        ['read_notebook', { notebookPath: unread }],
        ['add_cell', { notebookPath: closed, content: 'second try' }],
        ['save_notebook', { notebookPath: open }]
      ] as const;
      const results = await Promise.all(
        calls.map(([tool, args]) => app.settle(app.call(tool, args)))
      );
      expect(results).toMatchObject([UNREACHABLE, UNREACHABLE, UNREACHABLE]);
      for (const run of runs) {
        // A server that stops in good order shuts its kernels down first.
        expect(await app.settle(run)).toMatchObject(
          fault === 'the network drops'
            ? UNREACHABLE
            : {
                code: 'KERNEL_UNAVAILABLE',
                error: expect.stringContaining('shut down')
              }
        );
      }
      expect(
        sourcesOf(await app.ok('read_notebook', { notebookPath: open })).at(-1)
      ).toBe('in the page');

      await recover();
      files.write('go', '');
      const { pendingId } = runs[0];
      const late = await app.call('wait_for_result', { pendingId });
      expect(late.error).not.toContain('is down');
      for (const [tool, args] of calls) {
        await app.ok(tool, args);
      }
      for (const notebookPath of [closed, open]) {
        const next = await app.settle(
          app.call('run_cell', { notebookPath, cellId: 'c1' })
        );
        expect(next, `${notebookPath}: ${next.error}`).toMatchObject({
          success: true,
          cells: [{ output: '42' }]
        });
        expect(!!next.kernelStarted).toBe(fault === 'the server stops');
      }
      expect(sourcesOf(files.readNotebook(closed))).toEqual([
        ...cells,
        'reported saved',
        'second try'
      ]);
      expect(sourcesOf(files.readNotebook(open))).toEqual([
        ...cells,
        'in the page'
      ]);
    } finally {
      network.stop();
    }
  });
}

test("leaving the page warns while a closed notebook's output is unsaved, and a reload damages nothing", async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    'print("first")',
    waitForFile('go'),
    '6 * 7'
  ]);
  const warns = () =>
    lab.page.evaluate(
      () =>
        !window.dispatchEvent(new Event('beforeunload', { cancelable: true }))
    );
  await lab.settle(lab.call('run_cell', { notebookPath, cellId: 'c0' }));
  expect(await warns()).toBe(false);
  const { pendingId } = await startRun(lab, 'run_cell', {
    notebookPath,
    cellId: 'c1'
  });
  expect(await warns()).toBe(true);

  let reloading: Promise<void> | undefined;
  await during(lab.page, isWrite, () => (reloading = lab.reload()));
  lab.call('add_cell', { notebookPath, content: 'maybe' }).catch(() => {});
  await expect.poll(() => !!reloading).toBe(true);
  await reloading;
  expect(await lab.call('wait_for_result', { pendingId })).toMatchObject({
    code: 'NOT_FOUND',
    error: expect.stringContaining('may still be running')
  });
  const next = await lab.call('run_cell', {
    notebookPath,
    cellId: 'c2',
    timeout: 0.5
  });
  expect(next.status).toBe('pending');
  files.write('go', '');
  expect((await lab.settle(next)).cells[0].output).toBe('42');
  expect(files.readNotebook('a.ipynb').cells.slice(0, 3)).toMatchObject([
    { outputs: [{ text: 'first\n' }] },
    {},
    { outputs: [{}] }
  ]);
});

test("a run does not fail with the server's list of kernels, as that does while one starts", async ({
  lab,
  files,
  jupyter
}) => {
  const failList = (times?: number) =>
    lab.page.route(
      /\/api\/kernels(\?|$)/,
      route =>
        route.fulfill({ status: 500, json: { message: 'Unhandled error' } }),
      { times }
    );
  const { id: kernelId } = await jupyter.api('POST', 'api/kernels', {});
  await failList(1);
  expect(
    await lab.settle(lab.call('run_code', { kernelId, code: '6 * 7' }))
  ).toMatchObject({ success: true, output: '42' });

  await failList();
  const notebookPath = files.writeNotebook('a.ipynb', ['6 * 7']);
  expect(
    await lab.settle(lab.call('run_cell', { notebookPath, all: true }))
  ).toMatchObject({ success: true, cells: [{ output: '42' }] });
});
