import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, Files } from '../support';
import { pngSize } from '../support/agent';
import { PLOTLY, VEGA_LITE } from '../support/connectorFigures';
import { buildAndPlot, test } from '../support/connectorFixtures';

const OFFLINE = {
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.trr.mode': 5,
  'datareporting.policy.dataSubmissionEnabled': false
};

// Playwright drives only its own build of Firefox, so nothing drives this one.
test('an agent builds, runs and plots in Firefox', async ({
  startJupyter,
  startAgent
}) => {
  const jupyter = await startJupyter();
  const profile = new Files(jupyter.home, 'firefox');
  profile.write(
    'user.js',
    Object.entries(OFFLINE)
      .map(([name, value]) => `user_pref("${name}", ${value});`)
      .join('\n')
  );
  const firefox = spawn(
    process.env.FIREFOX_PATH ?? 'firefox',
    ['--headless', '--profile', profile.hostPath(), jupyter.pageUrl()],
    { env: { ...process.env, HOME: jupyter.home }, stdio: 'ignore' }
  );
  await once(firefox, 'spawn');
  try {
    const pages = async () => (await jupyter.api('GET', 'webmcp/status')).pages;
    await expect.poll(pages, { timeout: 60_000 }).toEqual(['JupyterLab']);
    const agent = await startAgent(jupyter, { args: [] });
    await buildAndPlot(agent, 'plot.ipynb');

    const path = jupyter.files.writeNotebook('c.ipynb', [PLOTLY, VEGA_LITE]);
    await agent.ok('open_document', { path });
    const { images } = await agent.reply('run_cell', {
      notebookPath: path,
      all: true
    });
    expect(images.map(image => pngSize(image)[0] > 300)).toEqual([true, true]);
  } finally {
    firefox.kill();
    await once(firefox, 'exit');
  }
});
