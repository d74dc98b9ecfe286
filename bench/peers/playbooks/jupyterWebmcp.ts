import type { Meter } from '../../lib/client';
import {
  assignmentIn,
  BY_KERNEL,
  parseSearch,
  printStored,
  reassigned,
  searchCode,
  type Playbook,
  type Route,
  type Tasks
} from '../tasks';

interface Found {
  id: string;
  source: string;
}

/** Gives the cells that hold `text`, and may give others too. */
type Finder = (
  agent: Meter,
  path: string,
  text: string
) => AsyncIterable<Found>;

/** With room for JSON's escapes in its 40,000 characters a result. */
const PAGE_LENGTH = 36_000;

export const jupyterWebmcp: Playbook = {
  create: {
    async 'run all'(agent, task) {
      await write(agent, task);
      await agent.call('open_document', { path: task.path });
      await runAll(agent, task);
      await agent.call('save_notebook', { notebookPath: task.path });
    },
    async 'cell by cell'(agent, task) {
      for (const id of await write(agent, task)) {
        await run(agent, task.path, id);
      }
      await agent.call('save_notebook', { notebookPath: task.path });
    }
  },
  reassign: byEachFinder(find => async (agent, task) => {
    for await (const cell of find(agent, task.path, `${task.name} = `)) {
      if (assignmentIn(cell.source, task.name)) {
        await edit(agent, task.path, cell.id, reassigned(cell.source, task));
        return task.run && run(agent, task.path, cell.id);
      }
    }
  }),
  debug: byEachFinder(find => async (agent, { path, marker, fixes }) => {
    for await (const cell of find(agent, path, marker)) {
      for (const fix of cell.source.includes(marker) ? fixes : []) {
        cell.source = cell.source.replace(...fix);
        await edit(agent, path, cell.id, cell.source);
        await run(agent, path, cell.id);
      }
    }
  }),
  rerun: { tools: runAll },
  read: {
    tools: (agent, { path }) => all(readCells(agent, path)),
    async [BY_KERNEL](agent, task) {
      await printStored(await kernelOf(agent, task.path), task, PAGE_LENGTH);
    }
  },
  rename: byEachFinder(find => async (agent, { path, from, to }) => {
    for (const { id, source } of await all(find(agent, path, from))) {
      if (source.includes(from)) {
        await edit(agent, path, id, source.replaceAll(from, to));
        await run(agent, path, id);
      }
    }
  }),
  follow: {
    // With no id, the command behind `run_cell` takes the active cell.
    tools: agent => command(agent, 'jupyterlab-ai-commands:run-cell')
  },
  inspect: {
    tools: async (agent, { path, code }) => (await kernelOf(agent, path))(code)
  }
};

function byEachFinder<Task>(
  route: (find: Finder) => Route<Task>
): Record<string, Route<Task>> {
  return { tools: route(readCells), [BY_KERNEL]: route(searchStored) };
}

/** `read_notebook` has no paging: the cells that it cuts are read one by one. */
async function* readCells(
  agent: Meter,
  notebookPath: string
): AsyncIterable<Found> {
  const { content, truncation = [] } = await agent.call('read_notebook', {
    notebookPath
  });
  const isComplete = truncation.length === 0 && content.cells[0].id;
  const ids = isComplete
    ? content.cells.map((cell: Found) => cell.id)
    : await idsOf(agent, notebookPath);
  for (const [index, id] of ids.entries()) {
    const listed = content.cells[index];
    const isCut = truncation.some(
      ({ path }: any) => path === `content.cells[${index}].source`
    );
    const { source } =
      listed && !isCut
        ? listed
        : await agent.call('read_cell', { notebookPath, cellId: id });
    yield { id, source };
  }
}

async function* searchStored(
  agent: Meter,
  path: string,
  text: string
): AsyncIterable<Found> {
  const found = parseSearch(
    await (
      await kernelOf(agent, path)
    )(searchCode(path, text))
  );
  const ids = found.every(({ id }) => id) ? [] : await idsOf(agent, path);
  yield* found.map(({ index, id, source }) => ({
    id: id ?? ids[index],
    source
  }));
}

async function idsOf(agent: Meter, notebookPath: string): Promise<string[]> {
  const { cells } = await command(
    agent,
    'jupyterlab-ai-commands:get-notebook-info',
    { notebookPath }
  );
  return cells.map((cell: any) => cell.cellId);
}

async function kernelOf(
  agent: Meter,
  path: string
): Promise<(code: string) => Promise<string>> {
  const { widgets } = await agent.call('get_context');
  const kernelId = widgets.find((each: any) => each.path === path).kernel.id;
  return async code => {
    const { outputs } = await agent.finish('run_code', { kernelId, code });
    return outputs.map((output: any) => output.text ?? '').join('');
  };
}

/** Returns the ids of the code cells. */
async function write(
  agent: Meter,
  { path, cells }: Tasks['create']
): Promise<string[]> {
  await agent.call('create_notebook', { name: path.replace('.ipynb', '') });
  const ids = [];
  for (const { source, cell_type } of cells) {
    const { cellId } = await agent.call('add_cell', {
      notebookPath: path,
      content: source,
      cellType: cell_type
    });
    ids.push(...(cell_type ? [] : [cellId]));
  }
  return ids;
}

async function runAll(agent: Meter, { path }: Tasks['rerun']): Promise<void> {
  await command(agent, 'notebook:run-all-cells');
  await all(readCells(agent, path));
}

function edit(
  agent: Meter,
  notebookPath: string,
  cellId: string,
  content: string
): Promise<unknown> {
  return agent.call('edit_cell', { notebookPath, cellId, content });
}

function run(
  agent: Meter,
  notebookPath: string,
  cellId: string
): Promise<unknown> {
  return agent.finish('run_cell', { notebookPath, cellId });
}

function command(agent: Meter, id: string, args?: object): Promise<any> {
  return agent.finish('execute_command', { command_id: id, args });
}

async function all(cells: AsyncIterable<Found>): Promise<Found[]> {
  const found = [];
  for await (const cell of cells) {
    found.push(cell);
  }
  return found;
}
