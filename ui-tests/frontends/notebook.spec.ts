import { expect, newContext, openApp, test } from '../support';

// The worker's server also serves Notebook 7's pages.

test("a text file's page has the tools, and edits show in it", async ({
  jupyter,
  files,
  openApp
}) => {
  const filePath = files.write('a.py', 'x = 1\n');
  const app = await openApp(jupyter.pageUrl(`edit/${filePath}`));
  await expect.poll(() => app.toolNames()).toHaveLength(21);
  expect(await app.ok('get_context')).toMatchObject({
    app: { name: 'Jupyter Notebook' },
    note: expect.stringContaining('one document'),
    documents: [{ path: filePath }]
  });
  await app.ok('write_file', { filePath, find: '1', replace: '2' });
  await expect(app.page.locator('.cm-content')).toHaveText('x = 2');
  expect(files.read('a.py')).toBe('x = 2\n');
});

test("an agent on the file browser's page sees the selection in a notebook's tab", async ({
  jupyter,
  files,
  openApp
}) => {
  const path = files.writeNotebook('a.ipynb', ['first', 'second']);
  const tree = await openApp(jupyter.pageUrl('tree'));
  const { page } = await openApp(jupyter.pageUrl(`notebooks/${path}`));
  await page.locator('.cm-line', { hasText: 'second' }).click();
  await page.keyboard.press('Shift+Home');
  expect((await tree.ok('get_context')).currentEditor).toMatchObject({
    path,
    cellId: 'c1',
    selection: 'second'
  });
});

test('open_document says whether its tab opened or was blocked', async ({
  jupyter,
  files,
  playwright,
  launchOptions
}) => {
  const path = files.writeNotebook('a.ipynb', ['1']);
  const browser = await playwright.chromium.launch({
    ...launchOptions,
    ignoreDefaultArgs: ['--disable-popup-blocking']
  });
  try {
    const context = await newContext(browser);
    const app = await openApp(context, jupyter.pageUrl('tree'));
    // Playwright's page.evaluate counts as a gesture of the user; this does not.
    const cdp = await context.newCDPSession(app.page);
    const isActive = async () =>
      (
        await cdp.send('Runtime.evaluate', {
          expression: 'navigator.userActivation.isActive'
        })
      ).result.value;
    await expect.poll(isActive).toBe(false);
    const { result } = await cdp.send('Runtime.evaluate', {
      expression: `jupyterapp.commands.execute('jupyter-webmcp:open-document', ${JSON.stringify({ path })})`,
      awaitPromise: true,
      returnByValue: true
    });
    expect(result.value).toMatchObject({ success: false, newTab: 'blocked' });
    expect(context.pages()).toHaveLength(1);

    // A click lets a page open one tab.
    await app.page.locator('#menu-panel').click();
    const opened = await app.ok('open_document', { path, cellId: 'c0' });
    expect(opened.newTab).toBe('opened');
    expect(context.pages()).toHaveLength(2);
    await expect(context.pages()[1].locator(opened.selector)).toBeVisible();

    // The document has its tab now, so no second one opens.
    await app.ok('open_document', { path });
    expect(context.pages()).toHaveLength(2);
  } finally {
    await browser.close();
  }
});
