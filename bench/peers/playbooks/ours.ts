import type { Meter } from '../../lib/client';
import { assignmentIn, reassigned, type Playbook } from '../tasks';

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
      const { saved } = await agent.finish('run_cell', {
        notebookPath,
        all: true
      });
      if (!saved) {
        await agent.call('save_notebook', { notebookPath });
      }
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
      if (task.run) {
        return rewrite(
          agent,
          notebookPath,
          cell,
          reassigned(cell.source, task)
        );
      }
      await agent.call('edit_cell', {
        notebookPath,
        cellId: cell.id,
        find: lineOf(cell),
        replace: `${name} = ${value}`
      });
    }
  },
  debug: {
    async tools(agent, { path, marker, fixes }) {
      let [cell] = await read(agent, path, { search: marker });
      let { source } = cell;
      for (const fix of fixes) {
        source = source.replace(...fix);
        [cell] = (await rewrite(agent, path, cell, source)).cells;
      }
    }
  },
  rerun: { tools: runAll },
  read: {
    tools: (agent, { path, outputs }) =>
      read(agent, path, { start: 0, outputs: outputs ? undefined : 'none' })
  },
  rename: {
    async tools(agent, { path: notebookPath, from, to }) {
      const cells = await read(agent, notebookPath, { search: from });
      const edits = cells.map(({ id, source, sourceHash }) => ({
        action: 'edit',
        cellId: id,
        ...(source.split(from).length === 2
          ? { find: from, replace: to }
          : { content: source.replaceAll(from, to), sourceHash })
      }));
      await agent.call('execute_command', {
        command_id: 'jupyter-webmcp:edit-notebook',
        args: { notebookPath, edits }
      });
      const cellIds = cells.map(({ id }) => id);
      await agent.finish('run_cell', { notebookPath, cellIds });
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
  const { cells, next } = await agent.call('read_notebook', {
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

function rewrite(
  agent: Meter,
  notebookPath: string,
  { id: cellId, sourceHash }: any,
  content: string
): Promise<any> {
  return agent.finish('run_cell', {
    notebookPath,
    cellId,
    sourceHash,
    content
  });
}

function runAll(agent: Meter, { path }: { path: string }): Promise<unknown> {
  return agent.finish('run_cell', { notebookPath: path, all: true });
}
