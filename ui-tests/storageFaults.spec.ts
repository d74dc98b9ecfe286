import type { Request } from '@playwright/test';
import {
  expect,
  openNotebook,
  sourcesOf,
  startRun,
  test,
  waitForFile
} from './support';
import {
  during,
  expireLogin,
  failure,
  fillDisk,
  isWrite,
  makeReadOnly
} from './support/faults';

// These hold or fail the engine's requests, which a browser sees only where a page runs it.
test.use({ keeper: false });

const isLoad = (request: Request) =>
  /a\.ipynb\?.*content=1/.test(request.url());

test.describe('a write that fails damages nothing, and works once it can', () => {
  const BIG = `# ${'x'.repeat(300_000)}`;
  const cases = {
    'the disk is full': failure('SERVER_ERROR', /File too large|full disk/),
    'the file is read-only': failure('READ_ONLY', /read-only/),
    'the login has expired': failure('SERVER_ERROR', /login has expired/)
  };
  for (const [cause, expected] of Object.entries(cases)) {
    test(`when ${cause}`, async ({ lab, files, jupyter }) => {
      test.skip(
        process.platform !== 'linux' && cause.includes('disk'),
        'It needs prlimit.'
      );
      const closed = files.writeNotebook('closed.ipynb', [
        `${waitForFile('go')}\nprint("x" * 300000)`
      ]);
      const open = files.writeNotebook('open.ipynb', ['x']);
      const filePath = files.write('a.txt', 'x');
      const notebook = await openNotebook(lab, open);
      await notebook.evaluate(
        ({ model }, source) =>
          void model.sharedModel.addCell({ cell_type: 'code', source }),
        BIG
      );
      await lab.settle(lab.call('restart_kernel', { notebookPath: closed }));
      const running = await startRun(lab, 'run_cell', {
        notebookPath: closed,
        all: true
      });
      const names = files.list();
      const before = names.map(name => files.read(name));
      const writes = [
        ['add_cell', { notebookPath: closed, content: BIG }],
        ['save_notebook', { notebookPath: open }],
        ['write_file', { filePath, find: 'x', replace: BIG }],
        ...(cause.includes('read-only')
          ? []
          : [
              [
                'create_file',
                { fileName: files.path('new/b.txt'), content: BIG }
              ]
            ])
      ] as [string, object][];

      const mends = cause.includes('disk')
        ? [fillDisk(jupyter, 200_000)]
        : cause.includes('login')
          ? [await expireLogin(lab.page)]
          : names.map(name => makeReadOnly(files.hostPath(name)));
      try {
        for (const [tool, args] of writes) {
          expect(await lab.call(tool, args), tool).toMatchObject(expected);
        }
        expect(files.list()).toEqual(names);
        files.write('go', '');
        expect(await lab.settle(running)).toMatchObject({
          saved: false,
          note: expected.error,
          cells: [{ output: expect.stringContaining('xxx') }]
        });
      } finally {
        await Promise.all(mends.map(mend => mend()));
      }
      expect(names.map(name => files.read(name))).toEqual(before);
      for (const [tool, args] of writes) {
        expect((await lab.ok(tool, args)).saved).toBe(true);
      }
      expect(sourcesOf(files.readNotebook('open.ipynb'))).toEqual(['x', BIG]);
    });
  }
});

test('closing the notebook, or deleting the running cell, settles the run', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    waitForFile('one'),
    waitForFile('two'),
    '6 * 7'
  ]);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  const first = await startRun(lab, 'run_cell', {
    notebookPath,
    cellId: 'c0'
  });
  await lab.command('notebook:delete-cell');
  expect(await lab.settle(first)).toMatchObject(failure('ABORTED', /deleted/));
  files.write('one', '');

  const second = await startRun(lab, 'run_cell', {
    notebookPath,
    all: true
  });
  await lab.ok('save_notebook', { notebookPath });
  await notebook.evaluate(panel => panel.dispose());
  expect(await lab.settle(second)).toMatchObject(
    failure('ABORTED', /closed the notebook/)
  );
  files.write('two', '');
  expect(
    (await lab.settle(lab.call('run_cell', { notebookPath, cellId: 'c2' })))
      .cells[0].output
  ).toBe('42');
  expect(files.readNotebook('a.ipynb').cells).toHaveLength(2);
});

test('closing the notebook during a load or a save reports what is stored', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['x']);
  const closeAll = () =>
    lab.page.evaluate(() =>
      [...window.jupyterapp.shell.widgets('main')].forEach((widget: any) =>
        widget.dispose()
      )
    );
  for (const moment of [
    (request: Request) => request.url().includes('hash=1'),
    isWrite
  ]) {
    const notebook = await openNotebook(lab, notebookPath);
    const content = `cell ${moment.name}`;
    await notebook.evaluate(
      ({ model }, source) =>
        void model.sharedModel.addCell({ cell_type: 'code', source }),
      content
    );
    await during(lab.page, moment, closeAll);
    const result = await lab.call('save_notebook', { notebookPath });
    expect(sourcesOf(files.readNotebook('a.ipynb')).includes(content)).toBe(
      moment === isWrite
    );
    expect(result).toMatchObject(
      moment === isWrite ? { saved: true } : failure('ABORTED', /closed/)
    );
    expect((await lab.ok('get_context')).documents).toEqual([]);
  }

  let edit: Promise<object> | undefined;
  await during(lab.page, isLoad, () => {
    edit = lab.ok('add_cell', { notebookPath, content: 'last' });
    return closeAll();
  });
  await lab.command('docmanager:open', {
    path: notebookPath,
    kernelPreference: { shouldStart: false }
  });
  await expect.poll(() => edit).toMatchObject({ saved: true });
  expect(sourcesOf(files.readNotebook('a.ipynb')).at(-1)).toBe('last');
});

test('a notebook opened while an edit is being saved gets the edit', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['A']);
  let save = () => {};
  const gate = new Promise<void>(resolve => (save = resolve));
  await lab.page.route(/a\.ipynb/, async route => {
    if (route.request().method() === 'PUT') await gate;
    await route.continue();
  });
  const saving = lab.page.waitForRequest(
    request => request.method() === 'PUT' && request.url().includes('a.ipynb')
  );
  const edit = lab.ok('add_cell', { notebookPath, content: 'B' });
  await saving;
  const notebook = await openNotebook(lab, notebookPath);
  save();
  await edit;
  await expect.poll(() => notebook.sources()).toEqual(['A', 'B']);
  await lab.ok('save_notebook', { notebookPath });
});
