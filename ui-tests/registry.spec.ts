import { join } from 'node:path';
import { bundleExtension } from '../scripts/lib/extension';
import { ROOT } from '../scripts/lib/project';
import { expect, test } from './support';

test("another extension's tool gets validation and pending calls, and can be disabled", async ({
  startJupyter,
  openApp
}) => {
  bundleExtension(join(__dirname, 'extension'));
  const jupyter = await startJupyter({
    args: [
      `--LabApp.extra_labextensions_path=${join(ROOT, '.cache/labextensions')}`
    ]
  });
  const app = await openApp(jupyter.pageUrl());
  await expect.poll(() => app.toolNames()).toHaveLength(22);
  expect(
    await app.call('repeat', { word: 'ab', times: 2, wait: null })
  ).toEqual({ success: true, text: 'abab' });
  expect(await app.call('repeat', { word: '' })).toMatchObject({
    code: 'NOT_FOUND',
    error: 'There is no word.'
  });
  for (const args of [
    {},
    { word: 1 },
    { word: 'a', times: 0 },
    { word: 'a', colour: 'red' }
  ]) {
    expect(await app.call('repeat', args)).toMatchObject({
      code: 'INVALID_ARGUMENT',
      error: expect.stringContaining('word (required), times, wait')
    });
  }

  await app.setSettings({ executionTimeout: 0.2 });
  const pending = await app.call('repeat', { word: 'late', wait: true });
  expect(pending).toMatchObject({
    status: 'pending',
    message: 'Waiting for the bell.'
  });
  await app.command('webmcp-example:ring');
  expect((await app.settle(pending)).text).toBe('late');

  await app.setSettings({ reviewEdits: true });
  expect((await app.call('repeat', { word: 'a' })).code).toBe('BLOCKED');
  await app.setSettings({ disabledTools: ['repeat'] });
  await expect.poll(() => app.toolNames()).not.toContain('repeat');
  await app.setSettings({});
  await expect.poll(() => app.toolNames()).toContain('repeat');
  await app.command('webmcp-example:remove');
  await expect.poll(() => app.toolNames()).toHaveLength(21);
});
