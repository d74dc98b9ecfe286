import {
  expect,
  hasPrinted,
  openNotebook,
  sourcesOf,
  startRun,
  test,
  waitForFile,
  type App,
  type Result
} from './support';

const FOREVER = 'import time\nprint("started", flush=True)\ntime.sleep(600)';

const startPrinting = (lab: App, args: object) =>
  startRun(lab, 'run_cell', args, hasPrinted);

for (const place of ['open', 'closed']) {
  test.describe(`in a notebook that is ${place}`, () => {
    const isOpen = place === 'open';

    test('a run settles with the true cause when its kernel is stopped in any way', async ({
      lab,
      files,
      jupyter
    }) => {
      test.slow();
      const notebookPath = files.writeNotebook('a.ipynb', [
        FOREVER,
        'print("after")'
      ]);
      if (isOpen) await openNotebook(lab, notebookPath, { kernel: true });
      const kernelUrl = async () =>
        `api/kernels/${(await jupyter.api('GET', 'api/kernels'))[0].id}`;
      let pid = 0;
      const restarted = {
        code: 'KERNEL_RESTARTED',
        error: expect.stringContaining('was restarted')
      };
      const ways: [string, () => Promise<unknown>, object][] = [
        [
          'interrupted',
          async () =>
            expect(
              (await lab.ok('interrupt_kernel', { notebookPath })).stopped
            ).toBe(true),
          { code: 'EXECUTION_ERROR', errorName: 'KeyboardInterrupt' }
        ],
        [
          'restarted here',
          () => lab.settle(lab.call('restart_kernel', { notebookPath })),
          restarted
        ],
        [
          'restarted elsewhere',
          async () => jupyter.api('POST', `${await kernelUrl()}/restart`),
          restarted
        ],
        [
          'killed',
          async () => process.kill(pid, 'SIGKILL'),
          { code: 'KERNEL_RESTARTED', error: expect.stringContaining('died') }
        ],
        [
          'shut down',
          async () => jupyter.api('DELETE', await kernelUrl()),
          { code: 'KERNEL_UNAVAILABLE' }
        ]
      ];
      for (const [way, stop, expected] of ways) {
        const code = 'import os; os.getpid()';
        pid = Number(
          (await lab.settle(lab.call('run_code', { notebookPath, code })))
            .output
        );
        const pending = await startPrinting(lab, { notebookPath, all: true });
        await stop();
        expect(await lab.settle(pending), way).toMatchObject({
          ...expected,
          skipped: ['c1']
        });
        const next = await lab.settle(
          lab.call('run_cell', { notebookPath, cellId: 'c1' })
        );
        expect(next, way).toMatchObject({
          success: true,
          cells: [{ output: 'after' }]
        });
        expect(!!next.kernelStarted, way).toBe(
          !['interrupted', 'restarted here'].includes(way)
        );
        const { cells } = await lab.ok('read_notebook', { notebookPath });
        expect(
          cells.map((cell: Result) => cell.state),
          way
        ).toEqual([undefined, undefined]);
      }
    });

    test('restart_kernel starts a kernel, and switches to another', async ({
      lab,
      files,
      jupyter
    }) => {
      const notebookPath = files.writeNotebook('a.ipynb', ['echo $((6 * 7))']);
      if (isOpen) await openNotebook(lab, notebookPath);
      expect((await lab.call('interrupt_kernel', { notebookPath })).code).toBe(
        'KERNEL_UNAVAILABLE'
      );
      expect(
        (await lab.settle(lab.call('restart_kernel', { notebookPath }))).kernel
      ).toBe('python3');
      expect(
        (
          await lab.settle(
            lab.call('restart_kernel', { notebookPath, kernel: 'bash' })
          )
        ).kernel
      ).toBe('bash');
      expect(
        (await lab.ok('run_cell', { notebookPath, cellId: 'c0' })).cells[0]
          .output
      ).toBe('42');
      await lab.ok('save_notebook', { notebookPath });
      expect(files.readNotebook('a.ipynb').metadata.kernelspec.name).toBe(
        'bash'
      );
      expect(await jupyter.api('GET', 'api/kernels')).toMatchObject([
        { name: 'bash' }
      ]);
    });

    test('reads and edits need no kernel, and an unknown one opens no picker', async ({
      lab,
      files,
      jupyter
    }) => {
      const metadata = { kernelspec: { name: 'cobol', display_name: 'COBOL' } };
      const notebookPath = files.writeNotebook('a.ipynb', ['x'], { metadata });
      if (isOpen) await lab.ok('open_document', { path: notebookPath });
      await lab.ok('edit_cell', {
        notebookPath,
        cellId: 'c0',
        find: 'x',
        replace: 'y'
      });
      expect(
        sourcesOf(await lab.ok('read_notebook', { notebookPath }))
      ).toEqual(['y']);
      const installed = expect.stringMatching(/python3.*bash/);
      expect(
        await lab.call('run_cell', { notebookPath, cellId: 'c0' })
      ).toMatchObject({
        code: 'KERNEL_UNAVAILABLE',
        error: installed
      });
      for (const wish of [{ kernel: 'cobol' }, { language: 'cobol' }]) {
        const created = await lab.call('create_notebook', {
          name: files.path('b'),
          ...wish
        });
        expect(created).toMatchObject({ code: 'NOT_FOUND', error: installed });
      }
      expect(files.list()).toEqual(['a.ipynb']);
      expect(await lab.dialogs()).toEqual([]);
      expect(await jupyter.api('GET', 'api/kernels')).toEqual([]);
    });
  });
}

test('a cell on show gives its output piece by piece', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    `print("first", flush=True)\n${waitForFile('go')}\nprint("last")`
  ]);
  await openNotebook(lab, notebookPath, { kernel: true });
  const pending = await startPrinting(lab, { notebookPath, cellId: 'c0' });
  expect(pending.output).toBe('first');
  files.write('go', '');
  expect((await lab.settle(pending)).cells[0].output).toBe('last');
});

test("run_code shares the user's kernel and leaves no trace in the notebook", async ({
  lab,
  files,
  jupyter
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['x = 41', 'x']);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  await lab.command('notebook:run-cell-and-select-next');
  expect((await lab.ok('get_context')).documents[0].lastRun).toEqual({
    cellId: 'c0',
    status: 'ok'
  });
  expect(await lab.ok('run_code', { notebookPath, code: 'x + 1' })).toEqual({
    success: true,
    output: '42'
  });
  const kernels = await jupyter.api('GET', 'api/kernels');
  expect(kernels).toHaveLength(1);
  expect(
    (await lab.ok('run_code', { kernelId: kernels[0].id, code: 'x' })).output
  ).toBe('41');

  const failing = await lab.call('run_code', {
    notebookPath,
    code: `${waitForFile('go')}\n1 / 0`,
    timeout: 0.2
  });
  const userRun = lab.command('notebook:run-cell');
  await expect(notebook.cell(1)).toContainText('[*]');
  files.write('go', '');
  expect((await lab.settle(failing)).errorName).toBe('ZeroDivisionError');
  await userRun;
  expect(
    (await lab.ok('read_cell', { notebookPath, cellId: 'c1' })).cell
  ).toMatchObject({
    executionCount: 2,
    output: '41'
  });

  await lab.command('notebook:shutdown-kernel');
  const fresh = await lab.settle(
    lab.call('run_code', { notebookPath, code: 'x' })
  );
  expect(fresh).toMatchObject({
    errorName: 'NameError',
    kernelStarted: true,
    note: expect.stringContaining('new')
  });
  expect(await lab.dialogs()).toEqual([]);
});

test('reads and edits answer while the kernel is out of reach', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['x']);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  await notebook.evaluate(panel =>
    panel.sessionContext.session.kernel._ws.close(1000)
  );
  const status = () =>
    notebook.evaluate(
      panel => panel.sessionContext.session.kernel.connectionStatus
    );
  await expect.poll(status).toBe('disconnected');
  await lab.ok('edit_cell', {
    notebookPath,
    cellId: 'c0',
    find: 'x',
    replace: '7'
  });
  expect(
    (await lab.ok('run_cell', { notebookPath, cellId: 'c0' })).cells[0].output
  ).toBe('7');

  await notebook.evaluate(panel =>
    panel.sessionContext.session.kernel.shutdown()
  );
  await lab.ok('edit_cell', {
    notebookPath,
    cellId: 'c0',
    find: '7',
    replace: '8'
  });
  expect(sourcesOf(await lab.ok('read_notebook', { notebookPath }))).toEqual([
    '8'
  ]);
  expect(
    (await lab.settle(lab.call('run_cell', { notebookPath, cellId: 'c0' })))
      .cells[0].output
  ).toBe('8');
});

test('input() waits for the user in a cell that they see, and fails anywhere else', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    'name = input("Name? ")',
    'name'
  ]);
  const refused = {
    code: 'EXECUTION_ERROR',
    errorName: 'StdinNotImplementedError'
  };
  expect(
    await lab.settle(lab.call('run_cell', { notebookPath, cellId: 'c0' }))
  ).toMatchObject(refused);
  await openNotebook(lab, notebookPath, { kernel: true });
  expect(
    await lab.call('run_code', { notebookPath, code: 'input()' })
  ).toMatchObject(refused);

  const asked = await lab.call('run_cell', { notebookPath, cellId: 'c0' });
  expect(asked).toMatchObject({ status: 'pending', prompt: 'Name? ' });
  expect(
    (await lab.call('run_cell', { notebookPath, cellId: 'c1' })).code
  ).toBe('KERNEL_UNAVAILABLE');
  expect(await lab.dialogs()).toEqual([]);
  await lab.page.locator('.jp-Stdin-input').fill('Ada');
  await lab.page.locator('.jp-Stdin-input').press('Enter');
  expect((await lab.settle(asked)).success).toBe(true);

  const again = await lab.call('run_cell', { notebookPath, cellId: 'c0' });
  await lab.ok('interrupt_kernel', { notebookPath });
  expect((await lab.settle(again)).errorName).toBe('KeyboardInterrupt');
  expect(
    (await lab.ok('run_cell', { notebookPath, cellId: 'c1' })).cells[0].output
  ).toBe("'Ada'");
});

test("a closed notebook's kernel starts beside it", async ({ lab, files }) => {
  const notebookPath = files.writeNotebook('deep/a.ipynb', [
    'import os; print(os.path.basename(os.getcwd()))'
  ]);
  const result = await lab.settle(
    lab.call('run_cell', { notebookPath, all: true })
  );
  expect(result).toMatchObject({
    success: true,
    kernelStarted: true,
    saved: true
  });
  const { cells } = files.readNotebook('deep/a.ipynb');
  expect(cells[0].outputs[0].text).toBe('deep\n');
  expect(
    (await lab.ok('list_directory', { path: files.path('deep') })).entries
  ).toMatchObject([{ kernel: 'python3' }]);
});

test('opening a notebook during its run loses no output and no edit', async ({
  lab,
  files
}) => {
  const slow = `print("slow", flush=True)\n${waitForFile('go')}\nprint("done")`;
  const notebookPath = files.writeNotebook('a.ipynb', [slow, 'x']);
  const pending = await startPrinting(lab, { notebookPath, cellId: 'c0' });
  const notebook = await openNotebook(lab, notebookPath);
  await notebook.edit(1, ' = 1');
  files.write('go', '');
  expect(await lab.settle(pending)).toMatchObject({
    success: true,
    saved: true
  });
  await expect(notebook.cell(0).locator('.jp-OutputArea')).toContainText(
    'done'
  );
  expect(files.readNotebook('a.ipynb').cells).toMatchObject([
    { outputs: [{ text: 'slow\ndone\n' }] },
    { source: 'x = 1' }
  ]);
});

test('a cancelled call goes on, and get_context lists it', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    `open("began", "w")\n${waitForFile('go')}\nprint("end")`
  ]);
  const caller = await lab.page.evaluateHandle(async notebookPath => {
    const context = (document as any).modelContext;
    const tool = (await context.getTools()).find(
      (each: any) => each.name === 'run_cell'
    );
    const controller = new AbortController();
    context
      .executeTool(tool, { notebookPath, cellId: 'c0' }, controller)
      .catch(() => {});
    return controller;
  }, notebookPath);
  await expect
    .poll(() => files.exists('began'), { timeout: 20_000 })
    .toBe(true);
  await caller.evaluate(controller => controller.abort());
  const [pending] = (await lab.ok('get_context')).pending;
  expect(pending).toMatchObject({ tool: 'run_cell', path: notebookPath });
  files.write('go', '');
  expect(
    (await lab.settle({ status: 'pending', ...pending })).cells[0].output
  ).toBe('end');
});

test("each read of the user's running cell has its latest output", async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    [
      'print(100 + 1, flush=True)',
      waitForFile('more'),
      'print(100 + 2, flush=True)',
      waitForFile('end')
    ].join('\n')
  ]);
  const notebook = await openNotebook(lab, notebookPath);
  await lab.ok('run_code', { notebookPath, code: 'pass' });
  await notebook.cell(0).locator('.jp-InputArea-editor').click();
  await lab.page.keyboard.press('Control+Enter');
  const read = () => lab.ok('read_cell', { notebookPath, cellId: 'c0' });
  await expect(notebook.cell(0)).toContainText('101');
  expect(JSON.stringify(await read())).toContain('101');
  files.write('more', '');
  await expect(notebook.cell(0)).toContainText('102');
  expect(JSON.stringify(await read())).toContain('102');
  files.write('end', '');
});
