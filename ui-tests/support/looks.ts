import { expect, test, type Locator, type Page } from '@playwright/test';
import type { App } from './app';

/** Text that would add an element, and set `window.injected`, if it were taken as HTML. */
export const MARKUP = '<img src=x onerror=injected=1>';

export async function expectNoInjection(page: Page): Promise<void> {
  await expect(page.locator('img[src=x]')).toHaveCount(0);
  expect(await page.evaluate(() => 'injected' in window)).toBe(false);
}

/** Calls `use` in the page with the services that the extension's plugins share. */
export async function withServices<T, Arg = undefined>(
  { page }: App,
  use: (services: any, arg: Arg) => T,
  arg?: Arg
): Promise<Awaited<T>> {
  const services = await page.evaluateHandle(
    () =>
      window.jupyterapp.pluginRegistry._plugins.get('jupyter-webmcp:plugin')
        .service
  );
  return await services.evaluate(use as any, arg);
}

/** Calls a tool as an agent whose connection gives this name. */
export function callAs(
  app: App,
  agent: string,
  tool: string,
  args: object
): Promise<any> {
  return withServices(
    app,
    async ({ engine }, { agent, tool, args }) =>
      (await engine.call(tool, args, { agent, agentId: agent })).result,
    { agent, tool, args }
  );
}

/**
 * Checks what `selector` matches with axe, in the dark and then the light
 * theme, and leaves a screenshot of each in the test's output folder.
 */
export async function expectAccessible(
  app: App,
  name: string,
  selector: string
): Promise<void> {
  const { page } = app;
  if (!(await page.evaluate(() => 'axe' in window))) {
    await page.addScriptTag({ path: require.resolve('axe-core/axe.min.js') });
  }
  for (const shade of ['Dark', 'Light']) {
    const theme = `JupyterLab ${shade}`;
    await app.command('apputils:change-theme', { theme });
    await expect(page.locator('body')).toHaveAttribute(
      'data-jp-theme-name',
      theme
    );
    await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
    await page.screenshot({
      path: test.info().outputPath(`${name}-${shade}.png`),
      animations: 'disabled'
    });
    const violations = await page.evaluate(async selector => {
      const { violations } = await (window as any).axe.run(selector);
      return violations.flatMap(({ id, nodes }: any) =>
        nodes.map((node: any) => `${id}: ${node.html} ${node.failureSummary}`)
      );
    }, selector);
    expect.soft(violations, theme).toEqual([]);
  }
}

export async function openAgentPanel(app: App): Promise<Locator> {
  await app.command('jupyter-webmcp-owner:show-panel');
  const panel = app.page.getByRole('region', { name: 'Agent', exact: true });
  await panel.getByRole('switch').waitFor();
  return panel;
}

export function button(within: Locator | Page, name: string): Locator {
  return within.getByRole('button', { name, exact: true });
}

/** The arguments of an `edit_cell` that needs no hash. */
export function replacing(
  notebookPath: string,
  cellId: string,
  find: string,
  replace: string
): object {
  return { notebookPath, cellId, find, replace };
}
