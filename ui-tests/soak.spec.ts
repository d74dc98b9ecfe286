import { LIMITS } from '../src/engine/core/limits';
import { expect, openNotebook, test, type Result } from './support';
import { heapData } from './support/heap';
import { lengthOf } from './support/length';

const CALLS = lengthOf({ short: 300, long: 5000 });
const CALLS_PER_ROUND = 10;

test('many calls leave the heap, listeners, connections and locks where they began', async ({
  lab,
  files,
  jupyter
}) => {
  test.setTimeout(120_000 + CALLS * 200);
  // What other tests leave in the heap would hide a leak.
  await lab.reload();
  const paths = ['open', 'closed'].map(name =>
    files.writeNotebook(`${name}.ipynb`, ['"a"'])
  );
  const filePath = files.write('a.txt', 'a');
  const notebook = await openNotebook(lab, paths[0], { kernel: true });
  const session = await lab.page.context().newCDPSession(lab.page);
  await session.send('Performance.enable');

  const soak = (calls: number) =>
    lab.page.evaluate(
      async ({ rounds, paths, filePath }) => {
        const context = (document as any).modelContext;
        const tools: Result[] = await context.getTools();
        const call = async (
          name: string,
          args: object,
          code?: string
        ): Promise<Result> => {
          const result = JSON.parse(
            await context.executeTool(
              tools.find(tool => tool.name === name),
              args
            )
          );
          if (result.code !== code || result.status)
            throw new Error(JSON.stringify(result));
          return result;
        };
        for (let round = 0; round < rounds; round++) {
          const notebookPath = paths[round % 2];
          const [from, to] = round % 4 < 2 ? 'ab' : 'ba';
          await call('read_notebook', { notebookPath });
          await call('edit_cell', {
            notebookPath,
            cellId: 'c0',
            find: from,
            replace: to
          });
          await call('run_cell', { notebookPath, cellId: 'c0' });
          await call('read_cell', { notebookPath, cellId: 'c0' });
          await call('run_code', { notebookPath, code: '1' });
          await call(
            'read_cell',
            { notebookPath, cellId: 'absent' },
            'NOT_FOUND'
          );
          await call('save_notebook', { notebookPath });
          await call('write_file', { filePath, find: 'a', replace: 'a' });
          await call('list_directory', {});
          await call('get_context', {});
        }
      },
      { rounds: Math.ceil(calls / CALLS_PER_ROUND / 4) * 4, paths, filePath }
    );
  const measure = async () => {
    // The undo history is the user's, and is meant to grow.
    await notebook.evaluate(({ model: { sharedModel } }) =>
      [sharedModel, ...sharedModel.cells].forEach(each =>
        each.clearUndoHistory()
      )
    );
    await session.send('HeapProfiler.collectGarbage');
    const { metrics } = await session.send('Performance.getMetrics');
    const kernels: Result[] = await jupyter.api('GET', 'api/kernels');
    const { held, pending } = await lab.page.evaluate(() =>
      navigator.locks.query()
    );
    return {
      listeners: metrics.find(each => each.name === 'JSEventListeners')!.value,
      connections: kernels.map(kernel => kernel.connections),
      locks: [held!.length, pending!.length]
    };
  };

  await soak(LIMITS.loggedCalls);
  const first = { ...(await measure()), heap: await heapData(session) };
  await soak(CALLS / 2);
  const halfway = await measure();
  await soak(CALLS / 2);
  const last = { ...(await measure()), heap: await heapData(session) };
  console.log(
    `Soak of ${CALLS} calls: ${JSON.stringify({ first, halfway, last })}`
  );
  expect(last).toMatchObject({
    connections: first.connections,
    locks: first.locks
  });
  // JupyterLab's workspace menu adds listeners once, at no fixed time. A leak adds them in both halves.
  expect(
    Math.min(
      halfway.listeners - first.listeners,
      last.listeners - halfway.listeners
    )
  ).toBeLessThanOrEqual(5);
  // The open notebook keeps a small record of each change, as every Yjs document does.
  expect(last.heap).toBeLessThan(first.heap * 1.05);
});
