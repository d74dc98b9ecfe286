import type { DocumentRegistry } from '@jupyterlab/docregistry';
import { PromiseDelegate } from '@lumino/coreutils';

import { ContextAdapter } from '../contextAdapter';

// The private parts are tested against JupyterLab itself, in ui-tests/outside.spec.ts.

function adapted(save = jest.fn(async () => undefined)) {
  const context = {
    save,
    revert: async () => undefined
  } as unknown as DocumentRegistry.Context;
  const onReload = jest.fn();
  return { context, onReload, adapter: new ContextAdapter(context, onReload) };
}

test("the user's saves wait for an agent's, and share one", async () => {
  const save = jest.fn(async () => undefined);
  const { adapter, context } = adapted(save);
  const agents = new PromiseDelegate<void>();
  void adapter.inTurn(() => agents.promise);
  const users = [context.save(), context.save()];
  await new Promise(setImmediate);
  expect([adapter.isSaving, save.mock.calls.length]).toEqual([true, 0]);
  agents.resolve();
  await Promise.all(users);
  expect([adapter.isSaving, save.mock.calls.length]).toEqual([false, 1]);
});

test('a save that the user cancels holds no later one back', async () => {
  const save = jest.fn(async () => undefined);
  save.mockRejectedValueOnce(new Error('Cancel'));
  const { context } = adapted(save);
  await expect(context.save()).rejects.toThrow('Cancel');
  await expect(context.save()).resolves.toBeUndefined();
});

test('each reload is told', async () => {
  const { context, onReload } = adapted();
  await context.revert();
  expect(onReload).toHaveBeenCalledTimes(1);
});
