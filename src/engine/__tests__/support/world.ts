import { MemoryHost } from '../../../hosts/memory/host';
import type { MemoryWindow } from '../../../hosts/memory/window';
import type { ICaller } from '../../ports/engine';
import type { CellSpec } from './notebookJson';
import { notebookOf, withJoinedText } from './notebookJson';

/** What a tool returned. */
export type Result = Record<string, any>;

/** Time is fake, and passes only while a test waits for something. */
const STEP_MS = 10;
const LONGEST_MS = 15 * 60_000;

beforeEach(() => {
  jest.useFakeTimers({
    doNotFake: ['queueMicrotask', 'nextTick', 'setImmediate']
  });
  // Yjs warns of how @jupyter/ydoc builds every cell, and each kernel connection says hello.
  jest.spyOn(console, 'warn').mockImplementation();
  jest.spyOn(console, 'debug').mockImplementation();
});

afterEach(() => {
  jest.clearAllTimers();
  jest.useRealTimers();
});

/** Resolves once all that can happen with no time passing has happened. */
export function idle(): Promise<void> {
  return new Promise(resolve => setImmediate(resolve));
}

/** Lets time pass. */
export async function pass(milliseconds: number): Promise<void> {
  await idle();
  for (let left = milliseconds; left > 0; left -= 1000) {
    await jest.advanceTimersByTimeAsync(Math.min(left, 1000));
  }
  await idle();
}

/** The promise's value, once as much time has passed as that takes. */
export async function finish<T>(promise: Promise<T>): Promise<T> {
  let done = false;
  const stop = () => (done = true);
  promise.then(stop, stop);
  const start = Date.now();
  for (await idle(); !done; await idle()) {
    const waited = Date.now() - start;
    if (waited > LONGEST_MS) {
      throw new Error('It never finished.');
    }
    jest.advanceTimersByTime(Math.max(STEP_MS, waited / 10));
  }
  return promise;
}

let lastRequest = 0;

export class Agent {
  constructor(
    private world: World,
    readonly caller: ICaller
  ) {}

  /** Makes a call, and lets no time pass for it. `cancel` stops listening. */
  send(tool: string, args: object = {}): Promise<Result> & { cancel(): void } {
    const { engine } = this.world;
    const requestId = `r${++lastRequest}`;
    const calling = engine.call(tool, args, { ...this.caller, requestId });
    return Object.assign(
      calling.then(({ result }) => result as Result),
      { cancel: () => void engine.cancel(requestId) }
    );
  }

  call(tool: string, args: object = {}): Promise<Result> {
    return finish(this.send(tool, args));
  }

  /** Calls a tool, and fails unless it succeeds. */
  async ok(tool: string, args: object = {}): Promise<Result> {
    const result = await this.call(tool, args);
    if (result.success !== true) {
      throw new Error(`${tool} did not succeed: ${JSON.stringify(result)}`);
    }
    return result;
  }

  /** Calls a tool, and fails unless it is still under way once all is quiet. */
  async start(tool: string, args: object): Promise<Result> {
    const result = await this.call(tool, args);
    expect(result).toMatchObject({ status: 'pending' });
    return result;
  }

  /** The final result of a call that was pending. */
  async settle(first: Result): Promise<Result> {
    const { pendingId, status } = first;
    const result = status
      ? await this.call('wait_for_result', { pendingId })
      : first;
    expect(result.status).toBeUndefined();
    return result;
  }

  /** `execute_command`. An id with no prefix is one of this extension's. */
  command(id: string, args: object = {}): Promise<Result> {
    const command_id = id.includes(':') ? id : `jupyter-webmcp:${id}`;
    return this.call('execute_command', { command_id, args });
  }
}

/** A Jupyter in memory, with one page and one agent that calls through it. */
export class World extends MemoryHost {
  readonly page = this.openWindow();
  readonly agent = this.newAgent();

  /** Every agent has the same name, and is yet another one. */
  newAgent(
    window: MemoryWindow | null = this.page,
    caller: Partial<ICaller> = {}
  ): Agent {
    const agentId = `a${++lastRequest}`;
    return new Agent(this, {
      agent: 'Agent',
      agentId,
      windowId: window?.id,
      ...caller
    });
  }

  /** Writes a file from outside, and returns its path. */
  write(path: string, text: string): string {
    this.storage.write(path, text);
    return path;
  }

  /** Its cells get the ids `c0`, `c1` and so on. */
  writeNotebook(
    path: string,
    cells: CellSpec[],
    extra?: Record<string, unknown>
  ): string {
    return this.write(path, JSON.stringify(notebookOf(cells, extra), null, 1));
  }

  readNotebook(path: string): any {
    return withJoinedText(JSON.parse(this.storage.read(path)!));
  }

  /** The owner undoes these calls, or else all in the notebook. Gives the indexes of the cells left. */
  undo(
    path: string,
    entries = this.activity.undoable(path)
  ): Promise<number[]> {
    return finish(
      this.engine.owner.undo(
        path,
        entries.map(({ id }) => id)
      )
    );
  }
}

export const PLACES = ['closed', 'open', 'open in another window'] as const;

/** A notebook `a.ipynb` in one of the places that its holder can be. */
export function worldWith(
  place: (typeof PLACES)[number],
  cells: CellSpec[],
  extra?: Record<string, unknown>
) {
  const world = new World();
  const notebookPath = world.writeNotebook('a.ipynb', cells, extra);
  const window = place === 'open' ? world.page : world.openWindow();
  const notebook =
    place === 'closed' ? undefined : window.openNotebook(notebookPath);
  /** The notebook as its user has it. */
  const live = (): any =>
    notebook
      ? withJoinedText(JSON.parse(notebook.text))
      : world.readNotebook(notebookPath);
  /** Someone else rewrites a cell: the user, or a program if it is closed. */
  const rewrite = (index: number, source: string): void => {
    if (notebook) {
      return notebook.edit(index, source);
    }
    const json = live();
    json.cells[index].source = source;
    world.write(notebookPath, JSON.stringify(json));
  };
  const sources = (): string[] => sourcesOf(live());
  return {
    world,
    agent: world.agent,
    notebookPath,
    window,
    notebook,
    live,
    rewrite,
    sources
  };
}

export function sourcesOf(notebook: Result): string[] {
  return notebook.cells.map((cell: Result) => cell.source);
}

export function streamOutput(text: string): object {
  return { output_type: 'stream', name: 'stdout', text };
}

export const HIDDEN = { metadata: { jupyter_webmcp: { access: 'none' } } };
export const READ_ONLY = { metadata: { jupyter_webmcp: { access: 'read' } } };
