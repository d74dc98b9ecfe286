// What a user does in the page between measurements. No product's tools take part.
import { setTimeout as delay } from 'node:timers/promises';
import { NotebookPage, type App } from '../../ui-tests/support/plain';

const QUIET_MS = 200;
const LONGEST_WAIT_MS = 60_000;

/** Runs Python in the kernel of an open notebook, and returns what it printed. */
export function runPython(
  app: App,
  path: string,
  code: string
): Promise<string> {
  return new NotebookPage(app, path).evaluate(async (panel, code) => {
    await panel.sessionContext.ready;
    const future = panel.sessionContext.session.kernel.requestExecute({
      code,
      store_history: false
    });
    let printed = '';
    future.onIOPub = ({ content }: any) => (printed += content.text ?? '');
    const { content } = await future.done;
    if (content.status !== 'ok') {
      throw new Error(`${content.ename}: ${content.evalue}`);
    }
    return printed.trim();
  }, code);
}

/** Closes every document without saving it. */
export function closeDocuments({ page }: App): Promise<void> {
  return page.evaluate(() => {
    for (const widget of [...window.jupyterapp.shell.widgets('main')]) {
      if (widget.context) {
        widget.dispose();
      }
    }
  });
}

/** Ends the sessions whose paths start with `prefix`, and their kernels. */
export function shutDown({ page }: App, prefix = ''): Promise<void> {
  return page.evaluate(async prefix => {
    const { sessions } = window.jupyterapp.serviceManager;
    await sessions.refreshRunning();
    for (const { id, path } of [...sessions.running()]) {
      if (path.startsWith(prefix)) {
        await sessions.shutdown(id);
      }
    }
  }, prefix);
}

/** Waits until the page has stopped drawing what was last done to it. */
export async function quiet({ page }: App): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const busyMs = async (): Promise<number> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000;
  };
  const deadline = Date.now() + LONGEST_WAIT_MS;
  let before: number;
  let after = await busyMs();
  do {
    await delay(QUIET_MS);
    [before, after] = [after, await busyMs()];
  } while (after - before > QUIET_MS / 10 && Date.now() < deadline);
  await session.detach();
}
