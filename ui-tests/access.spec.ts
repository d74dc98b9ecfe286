import {
  expect,
  openNotebook,
  sourcesOf,
  streamOutput,
  sweepCommands,
  test,
  type Result
} from './support';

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
      const ran = await call('run_cell', { notebookPath: partly, all: true });
      expect(ran).toMatchObject({
        errorName: 'ZeroDivisionError',
        hiddenCellCount: 2
      });
      await call('run_code', { notebookPath: partly, code: 'fail()' });
      for (const { id: kernelId } of await jupyter.api('GET', 'api/kernels')) {
        await call('execute_command', {
          command_id: 'jupyter-webmcp:list-variables',
          args: { kernelId }
        });
      }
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
