import type { Meter } from '../../lib/client';
import { assignmentIn, type Playbook } from '../tasks';

/** One route for each job: the one that the tool descriptions suggest. */
export const ours: Playbook = {
  create: {
    async tools(agent, { path: notebookPath, cells }) {
      await agent.call('create_notebook', {
        name: notebookPath,
        cells: cells.map(cell => ({
          content: cell.source,
          cellType: cell.cell_type
        }))
      });
      await agent.finish('run_cell', { notebookPath, all: true, save: true });
    }
  },
  reassign: {
    async tools(agent, task) {
      const { path: notebookPath, name, value } = task;
      const matches = await read(agent, notebookPath, { search: `${name} = ` });
      // A long cell comes as its matching lines, numbered.
      const lineOf = ({ source, sourceMatches }: any): string | undefined =>
        assignmentIn(
          source ?? sourceMatches?.replace(/^\d+: /gm, '') ?? '',
          name
        );
      const cell = matches.find(lineOf);
      await agent.finish(task.run ? 'run_cell' : 'edit_cell', {
        notebookPath,
        cellId: cell.id,
        find: lineOf(cell),
        replace: `${name} = ${value}`
      });
    }
  },
  debug: {
    async tools(agent, { path: notebookPath, marker, fixes }) {
      const [{ id }] = await read(agent, notebookPath, { search: marker });
      for (const [find, replace] of fixes) {
        await agent.finish('run_cell', {
          notebookPath,
          cellId: id,
          find,
          replace
        });
      }
    }
  },
  rerun: { tools: runAll },
  read: {
    tools: (agent, { path, outputs }) =>
      read(agent, path, { asText: true, outputs: outputs ? undefined : 'none' })
  },
  rename: {
    async tools(agent, { path: notebookPath, from, to }) {
      const cells = await read(agent, notebookPath, { search: from });
      const edits = cells.map(({ id, source, sourceHash }) => ({
        cellId: id,
        ...(source.split(from).length === 2
          ? { find: from, replace: to }
          : { content: source.replaceAll(from, to), sourceHash })
      }));
      await agent.finish('run_cell', { notebookPath, edits });
    }
  },
  follow: { tools: runAll },
  inspect: {
    tools: (agent, { path, code }) =>
      agent.call('run_code', { notebookPath: path, code })
  }
};

async function read(
  agent: Meter,
  notebookPath: string,
  args: object
): Promise<any[]> {
  const { cells = [], next } = await agent.call('read_notebook', {
    notebookPath,
    ...args
  });
  return next === undefined
    ? cells
    : [
        ...cells,
        ...(await read(agent, notebookPath, { ...args, start: next }))
      ];
}

function runAll(agent: Meter, { path }: { path: string }): Promise<unknown> {
  return agent.finish('run_cell', { notebookPath: path, all: true });
}
