import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { App, expect, launchBrowser, test, type Result } from './support';

const DEFAULT_TOOLS =
  `get_context list_all_commands execute_command answer_dialog wait_for_result
  open_document list_directory read_file write_file create_file create_notebook read_notebook read_cell
  add_cell edit_cell delete_cell run_cell save_notebook run_code interrupt_kernel restart_kernel`
    .split(/\s+/)
    .sort();

/** The tools as a script in the page sees them. */
const toolsInPage = (): Promise<Result[]> =>
  (document as any).modelContext?.getTools().then((tools: Result[]) =>
    tools.map(({ name, title, description, inputSchema, annotations }) => ({
      name,
      title,
      description,
      inputSchema:
        typeof inputSchema === 'string' ? JSON.parse(inputSchema) : inputSchema,
      annotations
    }))
  ) ?? [];

test('a default page has the 21 tools, in at most 5,000 tokens', async ({
  lab
}) => {
  const tools = await lab.page.evaluate(toolsInPage);
  expect(tools.map(tool => tool.name).sort()).toEqual(DEFAULT_TOOLS);
  const tokens = encode(JSON.stringify(tools)).length;
  test.info().annotations.push({ type: 'tokens', description: String(tokens) });
  expect(tokens).toBeLessThanOrEqual(5000);
  const readOnly = tools
    .filter(tool => tool.annotations.readOnlyHint)
    .map(tool => tool.name);
  expect(readOnly.sort().join(' ')).toBe(
    'get_context list_all_commands list_directory read_cell read_file read_notebook wait_for_result'
  );
  expect(
    tools.filter(tool => !tool.title || !tool.annotations.untrustedContentHint)
  ).toEqual([]);
});

test('a browser that has only navigator.modelContext gets the tools there', async ({
  sharedContext,
  jupyter
}) => {
  const app = new App(await sharedContext.newPage());
  // Earlier Chromium had the same object on navigator.
  await app.page.addInitScript(() => {
    Object.defineProperty(navigator, 'modelContext', {
      value: (document as any).modelContext
    });
    delete (Document.prototype as any).modelContext;
  });
  await app.page.goto(jupyter.pageUrl('lab/workspaces/navigator'));
  await expect
    .poll(async () => (await app.toolNames()).sort(), { timeout: 30_000 })
    .toEqual(DEFAULT_TOOLS);
  // The page may still be restoring: the call waits for that.
  expect((await app.ok('get_context')).app.name).toBe('JupyterLab');
  expect(await app.page.evaluate(() => 'modelContext' in document)).toBe(false);
  await app.page.close();
});

test('the polyfill loads only without WebMCP, and serves agents in the page', async ({
  lab,
  jupyter,
  files
}) => {
  const scripts = () =>
    performance
      .getEntriesByType('resource')
      .map(entry => entry.name)
      .filter(
        name => name.includes('/jupyter-webmcp/') && name.includes('polyfill')
      );
  expect(await lab.page.evaluate(scripts)).toEqual([]);

  const browser = await launchBrowser({ webmcp: false });
  try {
    const page = await browser.newPage();
    await page.addInitScript(() =>
      performance.setResourceTimingBufferSize(2000)
    );
    await page.goto(jupyter.pageUrl('lab/workspaces/polyfill'));
    await expect
      .poll(async () => (await page.evaluate(toolsInPage)).length, {
        timeout: 30_000
      })
      .toBe(21);
    expect(await page.evaluate(scripts)).toHaveLength(1);
    const answer = await page.evaluate(
      async filePath => {
        const context = (document as any).modelContext;
        const tool = (await context.getTools()).find(
          (each: Result) => each.name === 'read_file'
        );
        return context.executeTool(tool, { filePath });
      },
      files.write('a.txt', 'hello')
    );
    expect(JSON.parse(answer).content).toBe('hello');
  } finally {
    await browser.close();
  }
});

test('a cross-origin iframe has the tools only with allow="tools"', async ({
  sharedContext,
  startJupyter
}) => {
  test.slow();
  const jupyter = await startJupyter({
    args: [
      `--ServerApp.tornado_settings={"headers": {"Content-Security-Policy": "frame-ancestors *"}}`
    ]
  });
  const host = createServer((request, response) => {
    const allow = request.url === '/allowed' ? 'allow="tools"' : '';
    response.setHeader('Content-Type', 'text/html');
    response.end(
      `<iframe ${allow} width="1100" height="700" src="${jupyter.pageUrl()}"></iframe>`
    );
  }).listen(0, '127.0.0.1');
  const page = await sharedContext.newPage();
  try {
    const origin = `http://127.0.0.1:${(host.address() as AddressInfo).port}`;
    const status = page.frameLocator('iframe').locator('.jp-StatusBar-Widget');
    await page.goto(`${origin}/allowed`);
    await expect(status).toContainText('WebMCP: 21 tools', { timeout: 30_000 });
    const frame = page.frames()[1];
    expect(await frame.evaluate(toolsInPage)).toHaveLength(21);

    await page.goto(`${origin}/plain`);
    await expect(status).toContainText(/WebMCP: .*(refused|blocked)/, {
      timeout: 30_000
    });
  } finally {
    await page.close();
    host.close();
  }
});
