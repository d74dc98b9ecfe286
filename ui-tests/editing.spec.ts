import {
  expect,
  NotebookPage,
  openNotebook,
  sourcesOf,
  streamOutput,
  test
} from './support';

for (const place of ['open', 'closed']) {
  test.describe(`in a notebook that is ${place}`, () => {
    const isOpen = place === 'open';

    test('cells are added, rewritten, retyped, tagged, moved and deleted', async ({
      lab,
      files
    }) => {
      const kept = {
        source: 'kept',
        execution_count: 3,
        outputs: [streamOutput('out\n')],
        metadata: { custom: { a: 1 } }
      };
      const notebookPath = files.writeNotebook(
        'a.ipynb',
        ['one', kept, 'three'],
        { metadata: { mine: 1 } }
      );
      const original = files.readNotebook('a.ipynb');
      if (isOpen) await openNotebook(lab, notebookPath);
      const added = await lab.ok('add_cell', {
        notebookPath,
        position: 'start',
        cells: [
          { content: '# Title', cellType: 'markdown' },
          { content: 'gone' }
        ]
      });
      expect(added).toMatchObject({
        saved: true,
        cells: [{ index: 0 }, { index: 1 }]
      });
      const { id: cellId, sourceHash } = added.cells[1];
      const rewritten = await lab.ok('edit_cell', {
        notebookPath,
        cellId,
        sourceHash,
        content: 'soon gone'
      });
      await lab.ok('delete_cell', {
        notebookPath,
        cellId,
        sourceHash: rewritten.cell.sourceHash
      });
      await lab.ok('edit_cell', {
        notebookPath,
        cellId: 'c0',
        cellType: 'raw',
        tags: ['t']
      });
      const moved = await lab.ok('edit_cell', {
        notebookPath,
        cellId: 'c2',
        find: 'three',
        replace: '$& 3',
        referenceCellId: 'c0',
        position: 'above'
      });
      expect(moved.cell).toMatchObject({ id: 'c2', index: 1 });
      await lab.ok('save_notebook', { notebookPath });

      const stored = files.readNotebook('a.ipynb');
      expect(sourcesOf(stored)).toEqual(['# Title', '$& 3', 'one', 'kept']);
      expect(stored.cells[2]).toEqual({
        id: 'c0',
        cell_type: 'raw',
        source: 'one',
        metadata: { tags: ['t'] }
      });
      expect(stored.cells[3]).toEqual(original.cells[1]);
      expect(stored.metadata).toMatchObject(original.metadata);
    });

    test('an edit does not make stored scripts trusted', async ({
      lab,
      files
    }) => {
      const html = `<b>stored ${place}</b><script>window.storedScriptRan = true</script>`;
      const outputs = [
        {
          output_type: 'display_data',
          metadata: {},
          data: { 'text/html': html }
        }
      ];
      const notebookPath = files.writeNotebook('a.ipynb', [
        { source: 'show()', outputs, metadata: { trusted: true } },
        'x'
      ]);
      const opened = isOpen ? await openNotebook(lab, notebookPath) : undefined;
      await lab.ok('edit_cell', {
        notebookPath,
        cellId: 'c0',
        find: 'show',
        replace: 'shown'
      });
      await lab.ok('edit_cell', {
        notebookPath,
        cellId: 'c0',
        position: 'end'
      });
      await lab.ok('add_cell', { notebookPath, content: 'y' });
      await lab.ok('save_notebook', { notebookPath });
      await opened?.evaluate(panel => panel.context.revert());

      const notebook = opened ?? (await openNotebook(lab, notebookPath));
      await expect(notebook.cell(1).getByText('stored')).toBeVisible();
      expect(
        await notebook.evaluate(panel => panel.model.cells.get(1).trusted)
      ).toBe(false);
      expect(await lab.page.evaluate(() => 'storedScriptRan' in window)).toBe(
        false
      );
    });
  });
}

test('ids last through edits where the format stores none', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook(
    'a.ipynb',
    ['same', 'same', 'last'],
    { nbformat_minor: 4 }
  );
  const { cells } = await lab.ok('read_notebook', { notebookPath });
  await openNotebook(lab, notebookPath);
  const [first, second, last] = cells.map(({ id, sourceHash }: any) => ({
    notebookPath,
    cellId: id,
    sourceHash
  }));
  await lab.ok('delete_cell', first);
  expect((await lab.call('delete_cell', first)).code).toBe('NOT_FOUND');
  await lab.ok('edit_cell', {
    ...last,
    content: 'first',
    position: 'start'
  });
  await lab.ok('edit_cell', { ...second, content: 'second' });
  expect(
    (await lab.ok('read_cell', { notebookPath, cellId: last.cellId })).cell
      .source
  ).toBe('first');
  await lab.ok('save_notebook', { notebookPath });
  const stored = files.readNotebook('a.ipynb');
  expect(sourcesOf(stored)).toEqual(['first', 'second']);
  expect(stored.nbformat_minor).toBe(4);
  expect(stored.cells.filter((cell: object) => 'id' in cell)).toEqual([]);
});

test('edits that arrive together apply in arrival order', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['start']);
  await openNotebook(lab, notebookPath);
  const contents = Array.from({ length: 12 }, (_, index) => `n = ${index}`);
  await lab.page.evaluate(
    ({ notebookPath, contents }) =>
      Promise.all(
        contents.map(content =>
          window.jupyterapp.commands.execute('jupyter-webmcp:add-cell', {
            notebookPath,
            content
          })
        )
      ),
    { notebookPath, contents }
  );
  expect(sourcesOf(await lab.ok('read_notebook', { notebookPath }))).toEqual([
    'start',
    ...contents
  ]);
});

test('an edit keeps the ids that a file has although its format stores none', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [{ id: 'kept' }], {
    nbformat_minor: 4
  });
  await lab.ok('add_cell', { notebookPath, content: 'x' });
  expect(files.readNotebook('a.ipynb').cells[0].id).toBe('kept');
});

test('undoing a clear does not make stored scripts trusted', async ({
  lab,
  files
}) => {
  const data = { 'text/html': '<b>stored</b>' };
  const notebookPath = files.writeNotebook('a.ipynb', [
    {
      source: '1',
      outputs: [{ output_type: 'display_data', metadata: {}, data }]
    }
  ]);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  await lab.ok('execute_command', {
    command_id: 'jupyter-webmcp:edit-notebook',
    args: { notebookPath, edits: [{ action: 'clear_outputs' }] }
  });
  await lab.ok('run_cell', { notebookPath, all: true });
  await lab.command('notebook:undo-cell-action');
  await expect(notebook.cell(0).getByText('stored')).toBeVisible();
  expect(
    await notebook.evaluate(
      ({ model }) => model.cells.get(0).outputs.get(0).trusted
    )
  ).toBe(false);
});

test('added cells land where asked, and the user stays where they are', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['A', 'B', 'C']);
  const notebook = await openNotebook(lab, notebookPath);
  await notebook.cell(0).locator('.cm-content').click();
  const place = await notebook.place();
  expect(place).toMatchObject({ cell: 'c0', mode: 'edit', focused: true });

  await lab.ok('add_cell', {
    notebookPath,
    content: 'X',
    referenceCellId: 'c1'
  });
  await lab.ok('add_cell', { notebookPath, content: 'Y' });
  await lab.ok('add_cell', { notebookPath, content: 'Z' });
  expect(await notebook.sources()).toEqual([...'ABXCYZ']);
  expect(await notebook.place()).toEqual(place);

  await lab.ok('edit_cell', { notebookPath, cellId: 'c2', position: 'start' });
  await lab.ok('add_cell', { notebookPath, content: 'W', position: 'start' });
  expect(await notebook.place()).toEqual(place);
});

test('an edit far out of view in a background tab shows in a read, on screen and in the file', async ({
  lab,
  files
}) => {
  const cells = Array.from(
    { length: 300 },
    (_, index) => `value = ${index}\nprint(value)`
  );
  const notebookPath = files.writeNotebook('long.ipynb', cells);
  const notebook = await openNotebook(lab, notebookPath);
  await openNotebook(lab, files.writeNotebook('front.ipynb', ['front']));
  const target = { notebookPath, cellId: 'c280' };

  await lab.ok('edit_cell', { ...target, find: '280', replace: '-1' });
  expect((await lab.ok('get_context')).currentEditor.path).toBe(
    files.path('front.ipynb')
  );

  const edited = 'value = -1\nprint(value)';
  expect((await lab.ok('read_cell', target)).cell.source).toBe(edited);
  await lab.ok('save_notebook', { notebookPath });
  expect(files.readNotebook('long.ipynb').cells[280].source).toBe(edited);
  const { selector } = await lab.ok('open_document', {
    path: notebookPath,
    cellId: 'c280'
  });
  await expect(lab.page.locator(selector)).toBeInViewport();
  await expect(notebook.cell(280)).toContainText('value = -1');
});

for (const cell_type of ['code', 'markdown']) {
  test(`a ${cell_type} cell far down a long notebook is in view as soon as that opens`, async ({
    lab,
    files
  }) => {
    const cells = Array.from({ length: 1000 }, (_, index) => ({
      cell_type,
      source: `# Step ${index}`
    }));
    const path = files.writeNotebook('long.ipynb', cells);
    const { selector } = await lab.ok('open_document', {
      path,
      cellId: 'c900'
    });
    const cell = lab.page.locator(selector);
    expect(await cell.count()).toBe(1);
    await expect(cell).toContainText('Step 900');
    await expect(cell).toBeInViewport();
  });
}

test('a read has unsaved text, and a save never overwrites a newer file', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['x']);
  const notebook = await openNotebook(lab, notebookPath);
  await notebook.edit(0, ' = 1');
  expect(sourcesOf(await lab.ok('read_notebook', { notebookPath }))).toEqual([
    'x = 1'
  ]);

  files.writeNotebook('a.ipynb', ['from outside']);
  expect((await lab.call('save_notebook', { notebookPath })).code).toBe(
    'CONFLICT'
  );
  expect(sourcesOf(files.readNotebook('a.ipynb'))).toEqual(['from outside']);
  expect(await notebook.sources()).toEqual(['x = 1']);
  expect(await lab.dialogs()).toEqual([]);
});

test('the first cell of a new, empty notebook has no blank one above it', async ({
  lab,
  files
}) => {
  const { notebookPath } = await lab.ok('create_notebook', {
    name: files.path('a')
  });
  expect(
    (await lab.ok('add_cell', { notebookPath, content: 'x' })).cells
  ).toMatchObject([{ index: 0 }]);
  expect(await new NotebookPage(lab, notebookPath).sources()).toEqual(['x']);
});

test('the user types in one notebook while the agent builds another, and loses no keystroke', async ({
  lab,
  files
}) => {
  const mine = await openNotebook(lab, files.writeNotebook('b.ipynb', ['']));
  await mine.cell(0).locator('.cm-content').click();
  let working = true;
  let typed = '';
  const typing = (async () => {
    for (let key = 0; working; key++) {
      typed += key % 10;
      await lab.page.keyboard.type(String(key % 10), { delay: 20 });
    }
  })();
  try {
    const { notebookPath, cells } = await lab.ok('create_notebook', {
      name: files.path('a'),
      cells: [{ content: 'x = 1' }]
    });
    await lab.ok('edit_cell', {
      notebookPath,
      cellId: cells[0].id,
      find: '1',
      replace: '2'
    });
    await lab.ok('add_cell', {
      notebookPath,
      content: '# Note',
      cellType: 'markdown'
    });
    expect(
      (await lab.settle(lab.call('run_cell', { notebookPath, all: true })))
        .success
    ).toBe(true);
    await lab.ok('run_cell', { notebookPath, content: 'x' });
    await lab.ok('save_notebook', { notebookPath });
  } finally {
    working = false;
    await typing;
  }
  expect(await mine.sources()).toEqual([typed]);
  expect(sourcesOf(files.readNotebook('a.ipynb'))).toEqual([
    'x = 2',
    '# Note',
    'x'
  ]);
});

test('an edit and a save wait for a notebook that is still loading', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['A', 'B']);
  let load = () => {};
  const gate = new Promise<void>(resolve => (load = resolve));
  await lab.page.route(/a\.ipynb\?.*content=1/, route =>
    gate.then(() => route.continue())
  );
  await lab.command('docmanager:open', {
    path: notebookPath,
    kernelPreference: { shouldStart: false }
  });
  await lab.setSettings({ executionTimeout: 0.3 });

  const edit = await lab.call('add_cell', { notebookPath, content: 'C' });
  const save = await lab.call('save_notebook', { notebookPath });
  expect([edit.status, save.status]).toEqual(['pending', 'pending']);
  expect(sourcesOf(files.readNotebook('a.ipynb'))).toEqual(['A', 'B']);
  load();
  expect((await lab.settle(save)).success).toBe(true);
  expect(sourcesOf(files.readNotebook('a.ipynb'))).toEqual(['A', 'B', 'C']);
});

test('each call is one undo step', async ({ lab, files }) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['A']);
  const notebook = await openNotebook(lab, notebookPath);
  await lab.ok('add_cell', {
    notebookPath,
    cells: [{ content: 'B' }, { content: 'C' }]
  });
  await lab.ok('add_cell', {
    notebookPath,
    cells: [{ content: 'D' }, { content: 'E' }]
  });
  await lab.command('notebook:undo-cell-action');
  expect(await notebook.sources()).toEqual([...'ABC']);

  await lab.ok('edit_cell', {
    notebookPath,
    cellId: 'c0',
    find: 'A',
    replace: 'A1'
  });
  await lab.ok('edit_cell', {
    notebookPath,
    cellId: 'c0',
    find: '1',
    replace: '12'
  });
  await notebook.cell(0).locator('.cm-content').click();
  await lab.page.keyboard.press('Control+z');
  await expect.poll(() => notebook.sources()).toEqual(['A1', 'B', 'C']);
});
