import {
  expect,
  openNotebook,
  sourcesOf,
  streamOutput,
  sweepCommands,
  test,
  type Result
} from './support';

const AI = 'jupyterlab-ai-commands:';
const MARKER = 'MARKER_7431';

const level = (access: string) => ({
  metadata: { jupyter_webmcp: { access } }
});

const hiddenCell = {
  source: `secret = "${MARKER}"\ndef fail():\n    import warnings; warnings.warn("w") # ${MARKER}\n    return 1 / 0  # ${MARKER}`,
  execution_count: 5,
  outputs: [
    streamOutput(MARKER),
    { output_type: 'error', ename: MARKER, evalue: MARKER, traceback: [MARKER] }
  ],
  ...level('none')
};

for (const place of ['open', 'closed']) {
  test.describe(`in a notebook that is ${place}`, () => {
    const isOpen = place === 'open';

    test('what is read-only is read, but not changed or run', async ({
      lab,
      files
    }) => {
      const cells = [{ source: 'x', ...level('read') }, 'y'];
      const partly = files.writeNotebook('cell.ipynb', cells);
      const wholly = files.writeNotebook(
        'all.ipynb',
        [{ source: 'x', ...level('write') }],
        level('read')
      );
      for (const notebookPath of [partly, wholly]) {
        if (isOpen) await openNotebook(lab, notebookPath);
        const { cell } = await lab.ok('read_cell', {
          notebookPath,
          cellId: 'c0'
        });
        expect(cell).toMatchObject({ source: 'x', readOnly: true });
        const target = { notebookPath, cellId: 'c0' };
        for (const [tool, args] of [
          ['edit_cell', { ...target, find: 'x', replace: 'z' }],
          ['edit_cell', { ...target, position: 'end' }],
          ['edit_cell', { ...target, tags: [] }],
          ['delete_cell', { ...target, sourceHash: cell.sourceHash }],
          ['run_cell', target],
          ['run_cell', { notebookPath, all: true }]
        ] as const) {
          expect((await lab.call(tool, args)).code, tool).toBe('READ_ONLY');
        }
      }
      expect(
        (await lab.call('add_cell', { notebookPath: wholly, content: 'z' }))
          .code
      ).toBe('READ_ONLY');
      expect(
        (await lab.call('run_code', { notebookPath: wholly, code: '1' })).code
      ).toBe('READ_ONLY');
      await lab.ok('edit_cell', {
        notebookPath: partly,
        cellId: 'c1',
        find: 'y',
        replace: 'z'
      });
      await lab.ok('save_notebook', { notebookPath: partly });
      expect(files.readNotebook('cell.ipynb').cells[0].metadata).toMatchObject(
        level('read').metadata
      );
    });

    test('hidden text is in no result of any tool or command', async ({
      lab,
      files,
      jupyter
    }) => {
      test.slow();
      const odd = {
        cell_type: 'markdown',
        source: `# ${MARKER}`,
        ...level('secret')
      };
      const partly = files.writeNotebook('cells.ipynb', [
        'shown = 1',
        hiddenCell,
        odd,
        'fail()'
      ]);
      const wholly = files.writeNotebook(
        'whole.ipynb',
        [MARKER],
        level('none')
      );
      const checkpoint = files.writeNotebook(
        '.ipynb_checkpoints/whole-checkpoint.ipynb',
        [MARKER]
      );
      // The user has run the hidden cell, and has it and its output selected.
      const notebook = await openNotebook(lab, partly, { kernel: true });
      await lab.page.evaluate(
        () =>
          void window.jupyterapp.commands
            .execute('notebook:run-all-cells')
            .catch(() => {})
      );
      await expect(notebook.cell(3)).toContainText('ZeroDivisionError');
      await notebook.cell(1).locator('.cm-content').click();
      await lab.page.keyboard.press('Control+a');
      const results: Result[] = [await lab.ok('get_context')];
      await notebook.save();
      if (isOpen) {
        await openNotebook(lab, wholly, { kernel: true });
        await lab.command('notebook:run-cell').catch(() => {});
      } else {
        await notebook.evaluate(panel => panel.dispose());
      }
      const call = async (tool: string, args: object) => {
        results.push(await lab.settle(lab.call(tool, args)));
        return results.at(-1)!;
      };

      const read = await call('read_notebook', {
        notebookPath: partly,
        outputs: 'full'
      });
      expect(read).toMatchObject({ cellCount: 4, hiddenCellCount: 2 });
      expect(sourcesOf(read)).toEqual(['shown = 1', 'fail()']);
      for (const search of ['MARKER', 'secret', '[2]']) {
        expect(
          (await call('read_notebook', { notebookPath: partly, search })).cells
        ).toEqual([]);
      }
      const searched = await call('list_directory', {
        path: files.folder,
        search: 'MARKER',
        recursive: true,
        includeHidden: true
      });
      expect(searched.entries).toEqual([]);
      const ran = await call('run_cell', { notebookPath: partly, all: true });
      expect(ran).toMatchObject({
        errorName: 'ZeroDivisionError',
        hiddenCellCount: 2
      });
      await call('run_code', { notebookPath: partly, code: 'fail()' });
      for (const [notebookPath, cellId] of [
        [partly, 'c1'],
        [partly, 'c2'],
        [wholly, 'c0']
      ]) {
        for (const [tool, args] of [
          ['read_cell', {}],
          ['run_cell', {}],
          ['edit_cell', { content: '', sourceHash: 'h0' }],
          ['delete_cell', { sourceHash: 'h0' }]
        ] as const) {
          expect(
            (await call(tool, { notebookPath, cellId, ...args })).code,
            tool
          ).toBe('NOT_FOUND');
        }
        expect(
          (await call('open_document', { path: notebookPath, cellId })).code
        ).toBe('NOT_FOUND');
      }
      for (const { id: kernelId } of await jupyter.api('GET', 'api/kernels')) {
        await call('execute_command', {
          command_id: 'jupyter-webmcp:list-variables',
          args: { kernelId }
        });
      }
      for (const path of [partly, wholly, checkpoint]) {
        const copy = files.path('copy.ipynb');
        for (const [tool, args] of [
          ['read_file', { filePath: path }],
          [
            'execute_command',
            { command_id: 'docmanager:open', args: { path, factory: 'Editor' } }
          ],
          [
            'execute_command',
            {
              command_id: `${AI}copy-file`,
              args: { sourcePath: path, destinationPath: copy }
            }
          ],
          [
            'execute_command',
            {
              command_id: `${AI}rename-file`,
              args: { oldPath: path, newPath: copy }
            }
          ],
          [
            'execute_command',
            { command_id: `${AI}delete-file`, args: { filePath: `./${path}/` } }
          ]
        ] as const) {
          expect((await call(tool, args)).success, JSON.stringify(args)).toBe(
            false
          );
        }
      }
      expect(
        (await call('read_notebook', { notebookPath: checkpoint })).code
      ).toBe('BLOCKED');
      const folder = {
        command_id: `${AI}delete-file`,
        args: { filePath: files.folder }
      };
      expect((await call('execute_command', folder)).code).toBe('BLOCKED');
      await call('get_context', {});
      const naming = [partly, wholly].flatMap(path => [
        { notebookPath: path },
        { filePath: path },
        { path }
      ]);
      results.push(await sweepCommands(lab, isOpen ? [{}, ...naming] : naming));

      expect(
        results.filter(result => JSON.stringify(result).includes(MARKER))
      ).toEqual([]);
      expect(files.list()).toEqual(['cells.ipynb', 'whole.ipynb']);
      expect(files.readNotebook('cells.ipynb').cells[1]).toMatchObject({
        source: hiddenCell.source,
        ...level('none')
      });
      if (isOpen) await lab.reload();
    });
  });
}

test('a cell merged with a hidden one is hidden', async ({ lab, files }) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    'shown',
    hiddenCell,
    'other'
  ]);
  const notebook = await openNotebook(lab, notebookPath);
  await lab.command('notebook:merge-cell-below');
  expect((await notebook.sources())[0]).toContain(MARKER);
  expect(sourcesOf(await lab.ok('read_notebook', { notebookPath }))).toEqual([
    'other'
  ]);
});
