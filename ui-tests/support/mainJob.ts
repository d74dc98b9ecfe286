import { expect } from '@playwright/test';
import { settle, type Agent } from './app';

/** Creates a notebook with a mistake in it, runs it, fixes it and saves it. */
export async function createRunAndFix(
  agent: Agent,
  notebookPath: string
): Promise<void> {
  const call = (tool: string, args: object) =>
    settle(agent, agent.call(tool, args));

  const created = await call('create_notebook', {
    name: notebookPath,
    cells: [{ content: 'total = 84' }, { content: 'print(total // 0)' }]
  });
  expect(created).toMatchObject({ success: true, notebookPath });

  const failed = await call('run_cell', { notebookPath, all: true });
  expect(failed).toMatchObject({
    code: 'EXECUTION_ERROR',
    errorName: 'ZeroDivisionError'
  });

  const { id, sourceHash } = failed.cells[1];
  const fixed = await call('run_cell', {
    notebookPath,
    cellId: id,
    content: 'print(total // 2)',
    sourceHash
  });
  expect(fixed).toMatchObject({ success: true, cells: [{ output: '42' }] });

  const saved = await call('save_notebook', { notebookPath });
  expect(saved).toMatchObject({ success: true, saved: true });
}

/** What `createRunAndFix` leaves in storage. */
export const FIXED_NOTEBOOK = {
  cells: [
    { source: 'total = 84', outputs: [] },
    { source: 'print(total // 2)', outputs: [{ text: '42\n' }] }
  ]
};
