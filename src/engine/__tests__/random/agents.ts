import type { Agent, Result } from '../support/world';
import type { ICall } from './calls';
import { nameOf } from './calls';
import { NOTEBOOKS, TEXT_FILE } from './copies';
import { cellOf, tagsIn } from './lines';
import type { Model } from './model';
import type { Operations, Stage } from './stage';

const LONGEST_WAIT_MS = 20_000;
/** What a result may take beyond the wait that its caller asked for. */
const GRACE_MS = 5000;

/** A cell, or the text file, as some result named it. */
interface IKnown {
  cellId?: string;
  sourceHash: string;
  source: string;
}

/** An agent that forgets no hash, and never waits for one call before the next. */
export class RandomAgent {
  constructor(
    readonly name: string,
    private _stage: Stage,
    private _model: Model,
    /** By path, the cells that any agent was given. The user may pass on an id. */
    private _told: Map<string, IKnown[]>
  ) {
    this._agent = _stage.world.newAgent(null);
  }

  readonly operations: Operations = {
    read_notebook: [7, () => this._notebook('read_notebook', this._range)],
    read_cell: [2, () => this._notebook('read_cell', this._cellId)],
    add_cell: [3, () => this._notebook('add_cell', this._addition)],
    edit_cell: [7, () => this._notebook('edit_cell', this._edit)],
    move_cell: [1, () => this._notebook('edit_cell', this._move)],
    delete_cell: [3, () => this._notebook('delete_cell', this._deletion)],
    edit_notebook: [3, () => this._notebook('edit_notebook', this._edits)],
    run_cell: [7, () => this._notebook('run_cell', this._selection)],
    edit_and_run: [5, () => this._notebook('run_cell', this._editsToRun)],
    run_code: [2, () => this._notebook('run_code', this._code)],
    save_notebook: [2, () => this._notebook('save_notebook', () => ({}))],
    interrupt_kernel: [1, () => this._notebook('interrupt_kernel', () => ({}))],
    restart_kernel: [0.5, () => this._notebook('restart_kernel', () => ({}))],
    read_file: [2, () => this._file('read_file', this._lineRange)],
    write_file: [3, () => this._file('write_file', this._edit)],
    retry: [1, () => this._retry()],
    wait_for_result: [4, () => this._collectAny()]
  };

  /** Asks for the result of a pending call, which may be another agent's. */
  collect(call: ICall, timeout?: number): string {
    const args = { pendingId: call.pendingId, timeout };
    this._request(call, 'wait_for_result', args);
    return `${this.name} waits for ${nameOf(call)}`;
  }

  private _collectAny(): string | undefined {
    const { dice, openCalls } = this._stage;
    const anyones = dice.chance(0.1);
    const call = dice.pick(
      openCalls.filter(c => c.pendingId && (anyones || c.agent === this.name))
    );
    return call && this.collect(call, dice.pick([0, 0.2, undefined]));
  }

  private _retry(): string | undefined {
    const { dice, openCalls } = this._stage;
    const call = dice.pick(
      openCalls.filter(
        ({ agent, tool, writes }) =>
          agent === this.name && tool.startsWith('run_') && !writes.length
      )
    );
    return call && this._send(call.tool, call.path, call.args);
  }

  private _notebook(
    tool: string,
    make: (path: string) => Result | undefined
  ): string | undefined {
    const { dice } = this._stage;
    const notebookPath = this._stage.anyNotebook();
    const args = this._make(make, notebookPath);
    const waits = tool.startsWith('run_') && dice.chance(0.6);
    const timeout = waits ? dice.pick([0, 0.1, 1]) : undefined;
    return (
      args && this._send(tool, notebookPath, { notebookPath, ...args, timeout })
    );
  }

  private _file(
    tool: string,
    make: (path: string) => Result | undefined
  ): string | undefined {
    const args = this._make(make, TEXT_FILE);
    return (
      args && this._send(tool, TEXT_FILE, { filePath: TEXT_FILE, ...args })
    );
  }

  private _make(
    make: (path: string) => Result | undefined,
    path: string
  ): Result | undefined {
    this._draft = { writes: [] };
    return make.call(this, path);
  }

  private _range(): Result {
    const { dice } = this._stage;
    const start = dice.below(3);
    return dice.pick([{}, {}, {}, { start, end: start + 2 }, { asText: true }]);
  }

  private _lineRange(): Result {
    return this._stage.dice.pick([{}, {}, { endLine: 1 }, { startLine: 2 }]);
  }

  private _cellId(path: string): Result | undefined {
    const known = this._recall(this._told.get(path));
    return known && { cellId: known.cellId };
  }

  private _addition(): Result {
    return { content: this._line(this._stage.lines.newCell()) };
  }

  private _move(path: string): Result | undefined {
    const cell = this._cellId(path);
    return (
      cell && { ...cell, position: this._stage.dice.pick(['start', 'end']) }
    );
  }

  private _edit(path: string): Result | undefined {
    const { dice } = this._stage;
    const isPartial = dice.chance(0.4);
    const known = this._recall((isPartial ? this._told : this._own).get(path));
    if (!known) {
      return undefined;
    }
    const { cellId, sourceHash, source } = known;
    const lines = source.split('\n');
    const line = this._line(cellOf(source));
    if (isPartial) {
      const find = dice.pick(lines);
      return { cellId, find, replace: dice.pick([line, `${find}\n${line}`]) };
    }
    const content = [...dice.some(lines, 0.5), line].join('\n');
    return { cellId, sourceHash, content };
  }

  private _deletion(path: string): Result | undefined {
    const known = this._recall(this._own.get(path));
    this._draft.deletes = known && cellOf(known.source);
    return known && { cellId: known.cellId, sourceHash: known.sourceHash };
  }

  /** `notebookHash` stands in for the hashes, also of cells that only others have read. */
  private _edits(path: string): Result | undefined {
    const notebookHash = this._recall(this._notebookHashes.get(path));
    const known = this._recall(this._told.get(path));
    if (!notebookHash || !known) {
      return undefined;
    }
    const { cellId, source } = known;
    const edit = this._stage.dice.chance(0.3)
      ? { action: 'delete', cellId }
      : { action: 'edit', cellId, content: this._line(cellOf(source)) };
    return {
      notebookHash,
      edits: [{ action: 'add', ...this._addition() }, edit]
    };
  }

  private _selection(path: string): Result {
    const { dice } = this._stage;
    const ids = [1, 2, 3].flatMap(() => this._cellId(path)?.cellId ?? []);
    const save = dice.chance(0.2);
    return !ids.length || dice.chance(0.5)
      ? { all: true, save }
      : {
          ...dice.pick([{ cellId: ids[0] }, { cellIds: [...new Set(ids)] }]),
          save
        };
  }

  private _editsToRun(path: string): Result {
    const { dice } = this._stage;
    const edit = (dice.chance(0.7) && this._edit(path)) || this._addition();
    return dice.chance(0.6)
      ? { ...edit, save: dice.chance(0.2) }
      : { edits: [edit, this._addition()], all: dice.pick([true, undefined]) };
  }

  private _code(): Result {
    const { lines } = this._stage;
    return { code: lines.write(lines.newCell(), 'agent') };
  }

  private _line(cell: string): string {
    const line = this._stage.lines.write(cell, 'agent');
    this._draft.writes.push(...tagsIn(line));
    return line;
  }

  /** Mostly one of the latest, but any will do. */
  private _recall<T>(items: T[] = []): T | undefined {
    const { dice } = this._stage;
    return dice.pick(dice.chance(0.8) ? items.slice(-4) : items);
  }

  private _send(tool: string, path: string, args: Result): string {
    const shown = this._model.text.shownTo(this.name);
    const json = JSON.stringify(args);
    tagsIn(json).forEach(tag => shown.add(tag));
    const call: ICall = {
      ...this._draft,
      agent: this.name,
      tool,
      args,
      path,
      shown: new Set(shown),
      sentAt: Date.now(),
      pendingAt: Date.now()
    };
    this._stage.busyCell =
      call.deletes || cellOf(call.writes.join()) || this._stage.busyCell;
    this._draft = { writes: [] };
    this._stage.calls.push(call);
    if (tool === 'edit_notebook') {
      const command_id = 'jupyter-webmcp:edit-notebook';
      this._request(call, 'execute_command', { command_id, args });
    } else {
      this._request(call, tool, args);
    }
    return `${this.name} ${tool} ${json}`;
  }

  private _request(call: ICall, tool: string, args: Result): void {
    const [stage, model] = [this._stage, this._model];
    const { dice, windows } = stage;
    const askedAt = Date.now();
    const isWait = tool === 'wait_for_result';
    this._agent.caller.windowId = dice.pick([
      windows[0],
      ...windows,
      undefined
    ])?.id;
    const sending = this._agent.send(tool, JSON.parse(JSON.stringify(args)));
    let heardBy: string | undefined = this.name;
    if (dice.chance(0.03)) {
      setTimeout(() => {
        heardBy = undefined;
        sending.cancel();
      }, dice.below(20));
    }
    void sending.then(result => {
      const to = heardBy ?? 'nobody';
      stage.note(`${to} gets for ${nameOf(call)}: ${JSON.stringify(result)}`);
      const wait =
        args.timeout === undefined ? LONGEST_WAIT_MS : args.timeout * 1000;
      stage.check(
        Date.now() - askedAt <= wait + GRACE_MS,
        'no call hangs',
        nameOf(call)
      );
      if (isWait && /paused agents/.test(result.error)) {
        return;
      }
      // A result that was waiting to be collected is as old as it is.
      const wasReady = isWait && !result.status && Date.now() === askedAt;
      const madeAt = Math.max(
        call.sentAt,
        (wasReady ? call.pendingAt : Date.now()) - stage.lookTime
      );
      call.pendingAt = result.status ? askedAt : call.pendingAt;
      if (call.result) {
        model.text.onAnswer({ call, result, heardBy, madeAt: call.sentAt });
      } else {
        model.onAnswer({ call, result, heardBy, madeAt });
      }
      if (heardBy) {
        this._learn(call, result);
      }
    });
  }

  private _learn({ path, args }: ICall, result: Result): void {
    const add = <T>(lists: Map<string, T[]>, item: T): unknown =>
      lists.set(path, [...(lists.get(path) ?? []), item]);
    const { cell = [], cells = [], writtenOnly = [] } = result;
    const top = { id: result.cellId ?? args.cellId, ...result };
    for (const { id, sourceHash } of [top, cell, cells, writtenOnly].flat()) {
      const source = this._model.observer.textsByHash.get(sourceHash) ?? '';
      if (cellOf(source) && (id || !NOTEBOOKS.includes(path))) {
        add(this._own, { cellId: id, sourceHash, source });
        add(this._told, { cellId: id, sourceHash, source });
      }
    }
    if (result.notebookHash) {
      add(this._notebookHashes, result.notebookHash);
    }
  }

  private _agent: Agent;
  /** What the call that is being made will do. */
  private _draft: Pick<ICall, 'writes' | 'deletes'> = { writes: [] };
  private _notebookHashes = new Map<string, string[]>();
  private _own = new Map<string, IKnown[]>();
}
