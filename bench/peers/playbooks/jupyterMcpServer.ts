import type { Meter } from '../../lib/client';
import {
  assignmentIn,
  BY_KERNEL,
  parseSearch,
  printStored,
  searchCode,
  type Playbook,
  type Route
} from '../tasks';

interface Found {
  index: number;
  source: string;
}

type Wanted = (cell: Found) => unknown;

/** Gives the cells that hold `text`, and may give others too. */
type Finder = (
  agent: Meter,
  path: string,
  text: string,
  stopAt?: Wanted
) => Promise<Found[]>;

/** About as many characters as stay within a client's limit on tokens. */
const PAGE_LENGTH = 60_000;
const CELLS_A_PAGE = 100;

/** Each job takes a new name for its notebook, as a new conversation would. */
let uses = 0;

export const jupyterMcpServer: Playbook = {
  create: {
    // Its shared document saves itself, and the wait for that is not counted.
    async tools(agent, { path, cells }) {
      await use(agent, path, 'create');
      for (const { source, cell_type } of cells) {
        await agent.call(
          cell_type ? 'insert_cell' : 'insert_execute_code_cell',
          { cell_index: -1, cell_source: source, cell_type }
        );
      }
    }
  },
  reassign: byEachFinder(find => async (agent, { path, name, value, run }) => {
    const assigns: Wanted = ({ source }) => assignmentIn(source, name);
    const cell = (await find(agent, path, `${name} = `, assigns)).find(
      assigns
    )!;
    await edit(agent, cell, [
      assignmentIn(cell.source, name)!,
      `${name} = ${value}`
    ]);
    return run && execute(agent, cell);
  }),
  debug: {
    // `use_notebook` lists the first line of each cell.
    async tools(agent, { path, marker, fixes }) {
      const row = new RegExp(`^(\\d+)\\t.*${marker}`, 'm');
      const index = Number(row.exec(await use(agent, path))![1]);
      await agent.call('read_cell', { cell_index: index });
      for (const fix of fixes) {
        await edit(agent, { index }, fix);
        await execute(agent, { index });
      }
    }
  },
  rerun: {
    async 'cell by cell'(agent, { path }) {
      const count = Number(/has (\d+) cells/.exec(await use(agent, path))![1]);
      for (let index = 0; index < count; index++) {
        await execute(agent, { index });
      }
    },
    async 'run all'(agent, { path }) {
      await use(agent, path);
      await agent.call('notebook_run-all-cells');
      await readOutputs(agent, await readSources(agent));
    }
  },
  read: {
    async tools(agent, { path, outputs }) {
      await use(agent, path);
      const cells = await readSources(agent);
      await readOutputs(agent, outputs ? cells : []);
    },
    async pages(agent, { path, outputs }) {
      await use(agent, path);
      const cells = await readPages(agent);
      await readOutputs(agent, outputs ? cells : []);
    },
    async [BY_KERNEL](agent, task) {
      await use(agent, task.path);
      const run = (code: string): Promise<string> =>
        agent.call('execute_code', { code });
      await printStored(run, task, PAGE_LENGTH);
    }
  },
  rename: byEachFinder(find => async (agent, { path, from, to }) => {
    for (const cell of await find(agent, path, from)) {
      if (cell.source.includes(from)) {
        await edit(agent, cell, [from, to], true);
        await execute(agent, cell);
      }
    }
  }),
  follow: {
    // With the notebook open, a progress bar can make `execute_cell` fail.
    async 'run all'(agent, { path }) {
      await use(agent, path);
      await agent.call('notebook_run-all-cells');
      await agent.call('read_cell', { cell_index: 0 });
    },
    async 'outside the cell'(agent, { path }) {
      await use(agent, path);
      const [{ source }] = await readSources(agent);
      await agent.call('execute_code', { code: source, timeout: 50 });
    },
    async tools(agent, { path }) {
      await use(agent, path);
      await execute(agent, { index: 0 });
    }
  },
  inspect: {
    async tools(agent, { path, code }) {
      await use(agent, path);
      await agent.call('execute_code', { code });
    }
  }
};

function byEachFinder<Task extends { path: string }>(
  route: (find: Finder) => Route<Task>
): Record<string, Route<Task>> {
  const using =
    (find: Finder): Route<Task> =>
    async (agent, task) => {
      await use(agent, task.path);
      await route(find)(agent, task);
    };
  return {
    tools: using(agent => readSources(agent)),
    pages: using((agent, _path, _text, stopAt) => readPages(agent, stopAt)),
    [BY_KERNEL]: using(async (agent, path, text) => {
      const code = searchCode(path, text);
      return parseSearch(await agent.call('execute_code', { code }));
    })
  };
}

/** No other tool of its takes a path, so each job starts here. */
function use(agent: Meter, path: string, mode?: 'create'): Promise<string> {
  return agent.call('use_notebook', {
    notebook_name: `nb${++uses}`,
    notebook_path: path,
    mode
  });
}

async function readSources(agent: Meter, start?: number): Promise<Found[]> {
  const text: string = await agent.call('read_notebook', {
    notebook_name: `nb${uses}`,
    response_format: 'detailed',
    start_index: start,
    limit: start === undefined ? 0 : CELLS_A_PAGE
  });
  return text
    .split(/^=====Cell /m)
    .slice(1)
    .map(cell => ({
      index: parseInt(cell),
      source: cell.slice(cell.indexOf('\n') + 2)
    }));
}

async function readPages(
  agent: Meter,
  stopAt: Wanted = () => false
): Promise<Found[]> {
  const cells: Found[] = [];
  for (
    let start = 0;
    start === cells.length && !cells.some(stopAt);
    start += CELLS_A_PAGE
  ) {
    cells.push(...(await readSources(agent, start)));
  }
  return cells;
}

/** `read_notebook` has no outputs. The sources tell which cells print. */
async function readOutputs(agent: Meter, cells: Found[]): Promise<void> {
  for (const { index, source } of cells) {
    if (source.includes('print(')) {
      await agent.call('read_cell', { cell_index: index });
    }
  }
}

function edit(
  agent: Meter,
  { index }: { index: number },
  [old_string, new_string]: [string, string],
  replace_all?: true
): Promise<unknown> {
  return agent.call('edit_cell_source', {
    cell_index: index,
    old_string,
    new_string,
    replace_all
  });
}

function execute(agent: Meter, { index }: { index: number }): Promise<unknown> {
  return agent.call('execute_cell', { cell_index: index });
}
