import { expect } from '../support';
import { test } from '../support/connectorFixtures';
import { waitForFile } from '../support/notebookPage';

test.use({ keeper: false });

const PATIENT = { timeout: 200_000 };

test('waits are long on request, and end when a page or a server goes silent', async ({
  startJupyter,
  startAgent,
  openApart
}) => {
  const start = async () => {
    const jupyter = await startJupyter();
    const app = await openApart(jupyter.pageUrl('tree'));
    const agent = await startAgent(jupyter);
    const run = (name: string, code: string, timeout?: number) => {
      const notebookPath = jupyter.files.writeNotebook(`${name}.ipynb`, [
        `open('${name}', 'w').close()\n${code}`
      ]);
      const args = { notebookPath, all: true, timeout };
      return agent.call('run_cell', args, PATIENT);
    };
    const started = (name: string) =>
      expect.poll(() => jupyter.files.exists(name)).toBe(true);
    return { jupyter, app, run, started };
  };
  const forever = waitForFile('never');

  const healthy = await start();
  const sleep = (seconds: number) => `import time; time.sleep(${seconds})`;
  const within = healthy.run('within', sleep(35));
  const beyond = healthy.run('beyond', sleep(65));
  const asked = healthy.run('asked', sleep(65), 600);

  const frozen = await start();
  const inFrozenPage = frozen.run('a', forever, 600);
  await frozen.started('a');
  const { page } = frozen.app;
  const debug = await page.context().newCDPSession(page);
  await debug.send('Debugger.enable');
  const paused = page.evaluate('debugger');

  const suspended = await start();
  const inSuspendedServer = suspended.run('a', forever, 600);
  await suspended.started('a');
  const { pid } = await suspended.jupyter.api('GET', 'webmcp/status');
  process.kill(pid, 'SIGSTOP');
  try {
    expect((await inFrozenPage).error).toMatch(/stopped responding.*may have/);
    expect((await frozen.run('b', '')).error).toMatch(/frozen.*was not run/);
    await debug.detach();
    await paused;
    expect((await inSuspendedServer).error).toMatch(/was lost.*may have/);
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  expect(await within).toMatchObject({ success: true });
  expect(await beyond).toMatchObject({ status: 'pending' });
  expect(await asked).toMatchObject({ success: true });
  expect(frozen.jupyter.files.exists('b')).toBe(false);
});
