import { expect, openNotebook, test, type App } from './support';
import { during } from './support/faults';

const SOURCES = ['a', 'b', 'c'];
const inBackground = {
  success: true,
  background: true,
  note: expect.stringContaining('typing')
};

/** Lets a change of focus that is already on its way take effect. */
const nextFrames = ({ page }: App) =>
  page.evaluate(
    () =>
      new Promise(resolve =>
        requestAnimationFrame(() => requestAnimationFrame(resolve))
      )
  );

test('keys stay in their cell when a cell or a document is shown', async ({
  lab,
  files
}) => {
  const other = files.writeNotebook('other.ipynb', SOURCES);
  const path = files.writeNotebook('a.ipynb', SOURCES);
  const notebook = await openNotebook(lab, path);
  await notebook.type(2, '0');
  const calls: [string, object][] = [
    ['open_document', { path, cellId: 'c0' }],
    ['open_document', { path: other, cellId: 'c0' }],
    ['open_document', { path: files.write('a.txt', '') }],
    ['create_notebook', { name: files.path('empty') }]
  ];
  const results = [];
  for (const [tool, args] of calls) {
    results.push(await lab.ok(tool, args));
    await nextFrames(lab);
    await lab.page.keyboard.type('dd');
  }
  expect(await notebook.sources()).toEqual(['a', 'b', 'c0dddddddd']);
  expect(results.slice(0, 3)).toMatchObject(Array(3).fill(inBackground));
  expect((await lab.ok('get_context')).documents).toHaveLength(4);

  // Escape ends the typing, but a shortcut after it does not.
  await lab.page.keyboard.press('Escape');
  await lab.page.keyboard.press('ArrowUp');
  expect(await lab.ok('open_document', { path: other })).toMatchObject(
    inBackground
  );
  await lab.page.keyboard.press('Escape');
  const shown = await lab.ok('open_document', { path: other, cellId: 'c1' });
  await expect(lab.page.locator(shown.selector)).toBeInViewport();
});

for (const tool of ['open_document', 'execute_command']) {
  test(`typing that starts while ${tool} loads a document keeps the focus`, async ({
    lab,
    files
  }) => {
    const path = files.write('slow.txt', '');
    const notebook = await openNotebook(
      lab,
      files.writeNotebook('a.ipynb', SOURCES)
    );
    await notebook.cell(2).locator('.cm-content').click();
    const opensDocument = tool === 'open_document';
    await during(
      lab.page,
      request =>
        request.url().includes(path) &&
        (!opensDocument || request.url().includes('content=1')),
      () => lab.page.keyboard.type('1')
    );
    const result = await lab.ok(
      tool,
      opensDocument
        ? { path }
        : { command_id: 'docmanager:open', args: { path } }
    );
    await nextFrames(lab);
    await lab.page.keyboard.type('2');
    expect(await notebook.sources()).toEqual(['a', 'b', 'c12']);
    expect(result).toMatchObject(inBackground);
  });
}

test('a command opens no dialog while the user types in a field', async ({
  lab
}) => {
  await lab.command('apputils:activate-command-palette');
  const field = lab.page.locator('.lm-CommandPalette-input');
  await field.pressSequentially('a');
  let result: object | undefined;
  void lab
    .call('execute_command', { command_id: 'help:about' })
    .then(answer => (result = answer));
  let typed = 'a';
  while (!result) {
    await lab.page.keyboard.type('a');
    typed += 'a';
  }
  expect(result).toMatchObject({
    code: 'CONFLICT',
    error: expect.stringContaining('typing')
  });
  await expect(field).toHaveValue(typed);
  await lab.page.keyboard.press('Escape');
});

test('no browser tab opens over the one that the user types in', async ({
  jupyter,
  files,
  openApp
}) => {
  const path = files.writeNotebook('a.ipynb', SOURCES);
  const tree = await openApp(jupyter.pageUrl('tree'));
  const { page } = await openApp(
    jupyter.pageUrl(`edit/${files.write('a.txt', '')}`)
  );
  const tabs = page.context().pages().length;
  await page.locator('.cm-content').pressSequentially('mine');
  expect(await tree.call('open_document', { path })).toMatchObject({
    code: 'CONFLICT',
    error: expect.stringContaining('typing')
  });
  expect(page.context().pages()).toHaveLength(tabs);
  expect(
    await tree.call('open_document', { path: files.path('a.txt') })
  ).toMatchObject(inBackground);
});
