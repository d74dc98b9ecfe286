import { chromium } from '@playwright/test';
import { join } from 'node:path';
import { findChromium, ROOT_FLAGS } from '../scripts/lib/chromium';
import { freePort, startService } from '../scripts/lib/service';
import { expect, OFFLINE_FLAGS } from './support';
import { PLOTLY, VEGA_LITE } from './support/connectorFigures';
import { buildAndPlot, test } from './support/connectorFixtures';

test('a hidden tab takes calls and returns figures', async ({
  startJupyter,
  startAgent
}) => {
  const jupyter = await startJupyter();
  const { files } = jupyter;
  // Playwright makes every page visible, so it attaches only at the end.
  const port = await freePort();
  const endpoint = `http://127.0.0.1:${port}`;
  const service = await startService(
    [
      findChromium()!,
      ...OFFLINE_FLAGS,
      ...ROOT_FLAGS,
      '--headless',
      `--remote-debugging-port=${port}`,
      `--user-data-dir=${join(jupyter.home, 'hidden-tab')}`,
      jupyter.pageUrl()
    ],
    `${endpoint}/json/version`
  );
  try {
    const pages = async () => (await jupyter.api('GET', 'webmcp/status')).pages;
    await expect.poll(pages, { timeout: 30_000 }).toEqual(['JupyterLab']);
    await fetch(`${endpoint}/json/new?about:blank`, { method: 'PUT' });

    const agent = await startAgent(jupyter);
    const start = Date.now();
    await buildAndPlot(agent, files.path('plot.ipynb'));
    const path = files.writeNotebook('charts.ipynb', [PLOTLY, VEGA_LITE]);
    await agent.ok('open_document', { path });
    // The first use of a library can take longer than a call waits for a chart.
    await agent.ok('run_cell', { notebookPath: path, all: true });
    for (const cellId of ['c0', 'c1']) {
      const read = () =>
        agent.reply('read_cell', { notebookPath: path, cellId });
      await expect
        .poll(async () => (await read()).images, { timeout: 30_000 })
        .toHaveLength(1);
    }
    const { images } = await agent.reply('run_cell', {
      notebookPath: path,
      all: true
    });
    expect(images).toHaveLength(2);
    const end = Date.now();

    const browser = await chromium.connectOverCDP(endpoint);
    const tabs = browser.contexts()[0].pages();
    const tab = tabs.find(page => page.url().startsWith(jupyter.url))!;
    const states = await tab.evaluate(() =>
      performance.getEntriesByType('visibility-state').map(entry => ({
        name: entry.name,
        at: performance.timeOrigin + entry.startTime
      }))
    );
    const last = states.findLast(({ at }) => at < end);
    expect(last?.name).toBe('hidden');
    expect(last?.at).toBeLessThan(start);
  } finally {
    await service.stop();
  }
});
