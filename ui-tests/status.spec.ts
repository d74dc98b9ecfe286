import type { Page } from '@playwright/test';
import { chromium } from '@playwright/test';
import {
  App,
  expect,
  launchBrowser,
  openApp,
  openNotebook,
  PLUGIN_ID
} from './support';
import { launchOptions } from './support/browser';
import { test } from './support/connectorFixtures';
import {
  button,
  expectAccessible,
  expectNoInjection,
  MARKUP,
  withServices
} from './support/looks';

const statusOf = (page: Page) =>
  page.getByRole('button', { name: /^WebMCP: / });

/** Opens the tool list from the status item, and gives its notices. */
async function openNotices(page: Page) {
  await statusOf(page).click();
  return page.locator('.jp-WebMCP-notice');
}

// The server counts earlier tests' HTTP agents as connected for 15 minutes.
test.beforeAll(async ({ jupyter }) => {
  await jupyter.stop();
  await jupyter.start();
});

test('the status item opens a searchable list of the tools, from the keyboard', async ({
  lab
}) => {
  const { page } = lab;
  await expect(statusOf(page)).toHaveText('WebMCP: 21 tools');
  await statusOf(page).press('Enter');
  const tools = page.locator('.jp-WebMCP-tool');
  await expect(tools).toHaveCount(21);
  await expect(page.locator('.jp-Dialog').getByRole('searchbox')).toBeFocused();
  await page.keyboard.type('SOURCEHASH delete');
  await expect(tools.locator('summary')).toHaveText([
    /^delete_cell.*consequential/
  ]);
  await tools.locator('summary').press('Enter');
  await expect(tools.locator('dt:visible')).toHaveText([
    'notebookPath',
    'cellId',
    'sourceHash'
  ]);
  await expect(tools.locator('dd').first()).toContainText('string, required');

  await page.locator('.jp-Dialog').getByRole('searchbox').fill('cell');
  await expectAccessible(
    lab,
    'tools',
    '.jp-WebMCP-toolList, .jp-WebMCP-status'
  );
  expect((await lab.call('answer_dialog', { button: 'Close' })).code).toBe(
    'BLOCKED'
  );
  await page.keyboard.press('Escape');
  await expect(tools).toHaveCount(0);
});

test('the status item follows the settings, Pause and connected agents', async ({
  lab,
  jupyter,
  startAgent
}) => {
  const status = statusOf(lab.page);
  await lab.setSettings({ disabledTools: ['run_*'] });
  await expect(status).toHaveText('WebMCP: 19 tools');

  const agent = await startAgent(jupyter, { name: MARKUP });
  await agent.ok('get_context');
  await expect(status).toHaveText('WebMCP: 19 tools · 1 agent');
  const notices = await openNotices(lab.page);
  await expect(notices.last()).toContainText(MARKUP);
  await expectNoInjection(lab.page);
  await agent.client.close();
  await expect(status).toHaveText('WebMCP: 19 tools');

  await withServices(lab, ({ state }) => void (state.paused = true));
  await expect(status).toHaveText('WebMCP: paused');
  await expect(notices.first()).toContainText('Resume them in the Agent panel');
  await withServices(lab, ({ state }) => void (state.paused = false));

  await jupyter.api('PUT', `lab/api/settings/${PLUGIN_ID}`, {
    raw: '{"execution": "sometimes"}'
  });
  await lab.reload();
  await expect(status).toHaveText('WebMCP: unusable settings');
  await expect((await openNotices(lab.page)).first()).toContainText(
    /correct the .*execution/
  );
});

test('with WebMCP off, it says how an outside agent can connect', async ({
  jupyter
}) => {
  const browser = await launchBrowser({ webmcp: false });
  try {
    const { page } = await openApp(
      await browser.newContext(),
      jupyter.pageUrl('lab/workspaces/off')
    );
    await expect(statusOf(page)).toHaveText('WebMCP: 21 tools (polyfill)');
    await expect(await openNotices(page)).toContainText(
      /--enable-features=WebMCP.*jupyter webmcp/
    );
  } finally {
    await browser.close();
  }
});

test('an insecure origin, and a refusal by Permissions-Policy, are explained', async ({
  startJupyter
}) => {
  test.slow();
  const jupyter = await startJupyter({
    args: [
      '--ServerApp.allow_remote_access=True',
      '--ServerApp.tornado_settings={"headers": {"Permissions-Policy": "tools=()"}}'
    ]
  });
  // Only the browser knows this name, as one for the test's own server.
  const options = launchOptions();
  const browser = await chromium.launch({
    ...options,
    args: options.args!.map(arg =>
      arg.replace('MAP *', 'MAP jupyter.test 127.0.0.1, MAP *')
    )
  });
  try {
    const context = await browser.newContext();
    const open = async (url: string) =>
      (await openApp(context, url, { waitForTools: false })).page;

    const refused = await open(jupyter.pageUrl());
    await expect(statusOf(refused)).toHaveText('WebMCP: registration refused');
    await expect(await openNotices(refused)).toContainText(
      /Remove the header Permissions-Policy.*The browser said: \w/
    );
    await refused.close();

    const url = new URL(jupyter.pageUrl());
    url.hostname = 'jupyter.test';
    const insecure = await open(url.href);
    await expect(statusOf(insecure)).toHaveText('WebMCP: insecure origin');
    await expect(await openNotices(insecure)).toContainText(
      /jupyter\.test.*https or localhost/
    );

    // With no Web Locks, a page must still know of its own unsaved work.
    await button(insecure.locator('.jp-Dialog'), 'Close').click();
    const app = new App(insecure);
    const filePath = jupyter.files.writeNotebook('a.ipynb', ['x']);
    await (await openNotebook(app, filePath)).edit(0, ' = 1');
    expect(
      await app.command('jupyter-webmcp:execute-command', {
        command_id: 'jupyterlab-ai-commands:delete-file',
        args: { filePath }
      })
    ).toMatchObject({ code: 'CONFLICT' });
  } finally {
    await browser.close();
  }
});
