import type { Meter } from '../../lib/client';
import {
  assignmentIn,
  BY_KERNEL,
  parseSearch,
  reassigned,
  searchCode,
  type Playbook,
  type Route,
  type Tasks
} from '../tasks';

type Wanted = (source: string) => unknown;

/** The wanted cells, with their hashes; `text` is in each of them. */
type Finder = (
  agent: Meter,
  query: { path: string; text: string; wanted: Wanted; first?: boolean }
) => Promise<any[]>;

/** Past the end of any notebook here; each call gives what it can. */
const END = 9999;
const EXPORT_SEPARATOR = '\n\n---\n\n';

// Its tools act on the notebook in front, so no call needs the path.
export const jupyterliteWebmcp: Playbook = {
  create: withOutputs(async (agent, { path, cells }) => {
    await agent.call('jupyter_create_notebook', { name: path });
    for (const { source, cell_type } of cells) {
      await agent.call('jupyter_insert_cell', { source, cellType: cell_type });
    }
    await runFirst(agent, cells.length + 1);
    await agent.call('jupyter_save_notebook');
  }),
  reassign: byEachFinder(find => async (agent, task) => {
    const [cell] = await find(agent, {
      path: task.path,
      text: `${task.name} = `,
      wanted: source => assignmentIn(source, task.name),
      first: true
    });
    await update(agent, cell, reassigned(cell.source, task));
    return task.run && run(agent, [cell]);
  }),
  debug: {
    async tools(agent, { path, marker, fixes }) {
      let [cell] = await searchPages(agent, holding(path, marker));
      for (const fix of fixes) {
        cell = await update(agent, cell, cell.source.replace(...fix));
        await run(agent, [cell]);
      }
    }
  },
  rerun: withOutputs(agent => runFirst(agent, 50)),
  read: {
    tools: (agent, { outputs }) => readFrom(agent, 0, outputs),
    async export(agent, { outputs }) {
      const { document, truncated } = await exportAll(agent, outputs);
      if (truncated) {
        const whole = document.split(EXPORT_SEPARATOR).length - 1;
        await readFrom(agent, whole, outputs);
      }
    }
  },
  rename: byEachFinder(find => async (agent, task: Tasks['rename']) => {
    const cells = await find(agent, holding(task.path, task.from));
    for (const cell of cells) {
      await update(agent, cell, cell.source.replaceAll(task.from, task.to));
    }
    await run(agent, cells);
  }),
  follow: { tools: agent => agent.call('jupyter_run_cells') },
  inspect: { tools: (agent, { code }) => insertAndRun(agent, code) }
};

/** A run gives a summary of each output. Where that is too short, a read follows. */
function withOutputs<Task>(route: Route<Task>): Record<string, Route<Task>> {
  return {
    tools: route,
    async 'then export'(agent, task) {
      await route(agent, task);
      await exportAll(agent, true);
    }
  };
}

function byEachFinder<Task>(
  route: (find: Finder) => Route<Task>
): Record<string, Route<Task>> {
  return {
    tools: route(searchPages),
    export: route(searchExport),
    [BY_KERNEL]: route(searchStored)
  };
}

function holding(path: string, text: string): Parameters<Finder>[1] {
  return { path, text, wanted: source => source.includes(text) };
}

async function searchPages(
  agent: Meter,
  { wanted, first }: Parameters<Finder>[1]
): Promise<any[]> {
  const cells = await readFrom(agent, 0, false, first ? wanted : undefined);
  return cells.filter(({ source }) => wanted(source));
}

async function searchExport(
  agent: Meter,
  { wanted }: Parameters<Finder>[1]
): Promise<any[]> {
  const { document } = await exportAll(agent, false);
  const indexes = (document as string)
    .split(EXPORT_SEPARATOR)
    .flatMap((text, index) => (wanted(text) ? [index] : []));
  const { cells } = await agent.call('jupyter_get_cells', {
    startIndex: indexes[0],
    endIndex: indexes.at(-1)! + 1
  });
  return cells.filter(({ source }: any) => wanted(source));
}

/** It runs only cells, so the search goes in one that is then deleted. */
async function searchStored(
  agent: Meter,
  { path, text, wanted }: Parameters<Finder>[1]
): Promise<any[]> {
  const { cell, output } = await insertAndRun(agent, searchCode(path, text));
  const found = parseSearch(output).filter(({ source }) => wanted(source));
  await agent.call('jupyter_delete_cell', {
    cellId: cell.id,
    expectedSourceHash: cell.sourceHash
  });
  const [{ id, index }] = found;
  const { cells } = await agent.call(
    'jupyter_get_cells',
    id
      ? { cellIds: found.map(each => each.id) }
      : { startIndex: index, endIndex: index + 1 }
  );
  return cells;
}

/** Pages to the end, or to the first page that has a cell to stop at. */
async function readFrom(
  agent: Meter,
  startIndex: number,
  outputs: boolean,
  stopAt?: Wanted
): Promise<any[]> {
  const { cells, truncated } = await agent.call('jupyter_get_cells', {
    startIndex: startIndex || undefined,
    endIndex: END,
    includeOutputs: outputs || undefined
  });
  return !truncated || cells.some(({ source }: any) => stopAt?.(source))
    ? cells
    : cells.concat(
        await readFrom(agent, startIndex + cells.length, outputs, stopAt)
      );
}

function exportAll(agent: Meter, outputs: boolean): Promise<any> {
  return agent.call(
    'jupyter_export_notebook',
    outputs ? {} : { includeOutputs: false }
  );
}

async function insertAndRun(
  agent: Meter,
  source: string
): Promise<{ cell: any; output: string }> {
  const { cell } = await agent.call('jupyter_insert_cell', { source });
  const { results } = await agent.call('jupyter_run_cells');
  let output: string = results[0].outputSummary;
  if (!/[\]}]$/.test(output) || output.endsWith('[truncated]')) {
    const { cells } = await agent.call('jupyter_get_cells', {
      cellIds: [cell.id],
      includeSource: false,
      includeOutputs: true
    });
    output = cells[0].outputs[0].text;
  }
  return { cell, output };
}

async function update(agent: Meter, cell: any, source: string): Promise<any> {
  const result = await agent.call('jupyter_update_cell', {
    cellId: cell.id,
    source,
    expectedSourceHash: cell.sourceHash
  });
  return result.cell;
}

function run(agent: Meter, cells: any[]): Promise<unknown> {
  return agent.call('jupyter_run_cells', {
    cellIds: cells.map(({ id }) => id)
  });
}

function runFirst(agent: Meter, count: number): Promise<unknown> {
  return agent.call('jupyter_run_cells', { startIndex: 0, endIndex: count });
}
