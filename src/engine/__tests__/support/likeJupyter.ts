import { withJoinedText } from './notebookJson';

type Result = Record<string, any>;

/** A Jupyter, real or in memory, with an agent and a user. */
export interface IJupyter {
  /** A folder with nothing but `a.ipynb`, which has no cells. */
  folder: string;
  call(tool: string, args: object): Promise<Result>;
  /** The user opens a notebook. */
  open(path: string): Promise<unknown>;
  /** A stored file of `folder`. */
  read(name: string): string;
  /** Lets `wait_for(name)` end. */
  openGate(name: string): unknown;
  /** Code that defines the names which the memory host's kernel has from the start. */
  prelude: string;
  expectEqual(actual: unknown, expected: unknown): void;
}

/** Ids, hashes, sizes and times, and sentences that no host has a say in. */
const IGNORED = /^(id|\w+Id|\w+Hash|size|modified|error|isError|note)$/;

/** Each kind of line that `hosts/memory/python.ts` knows and that cannot fail. */
const CELLS = [
  'x = 20\nx += 1 # more\nprint(x * 2)\nprint("a" + "b")\nx // 2 - 3',
  'print("gone")\nclear_output()\ndisplay("old", display_id="d")\npass',
  'update_display("ab" * 2, display_id="d")'
];

const MOST_TRIES = 600;

/** Makes one list of calls, with the results that both hosts must give. */
export async function playLikeJupyter(jupyter: IJupyter): Promise<void> {
  const script = new Script(jupyter);
  await script.files();
  await script.addCells();
  await script.runs(0);
  await jupyter.open(script.notebookPath);
  await script.runs(4);
  await script.kernelChanges();
}

class Script {
  constructor(private _jupyter: IJupyter) {
    this.notebookPath = `${_jupyter.folder}/a.ipynb`;
  }

  readonly notebookPath: string;

  async files(): Promise<void> {
    const { folder } = this._jupyter;
    const filePath = `${folder}/sub/a.txt`;
    const create = { fileName: filePath, content: 'one\r\ntwo\r\n' };
    await this._check('create_file', create, { filePath, saved: true });
    await this._check('create_file', create, { code: 'ALREADY_EXISTS' });
    await this._check(
      'write_file',
      { filePath, find: 'two', replace: 'é' },
      { saved: true }
    );
    await this._check('read_file', { filePath }, { content: 'one\né\n' });
    await this._check(
      'read_file',
      { filePath: `${folder}/b.txt` },
      { code: 'NOT_FOUND' }
    );
    await this._check(
      'read_file',
      { filePath: folder },
      { code: 'INVALID_ARGUMENT' }
    );
    await this._check(
      'list_directory',
      { path: folder, recursive: true },
      {
        entries: [
          { path: this.notebookPath, type: 'notebook' },
          { path: `${folder}/sub`, type: 'directory' },
          { path: filePath, type: 'file' }
        ]
      }
    );
    this._jupyter.expectEqual(this._jupyter.read('sub/a.txt'), 'one\r\né\r\n');
  }

  async addCells(): Promise<void> {
    const { notebookPath } = this;
    const cells = [...CELLS, 'raise ValueError("why")', 'x = 0'].map(
      content => ({ content })
    );
    await this._check(
      'add_cell',
      { notebookPath, cells },
      { cells: cells.map((_, index) => ({ index })), saved: true }
    );
    await this._check(
      'run_code',
      { notebookPath, code: this._jupyter.prelude },
      { output: '', kernelStarted: true }
    );
  }

  /** `count`: how many cells the kernel has run. */
  async runs(count: number): Promise<void> {
    const { notebookPath } = this;
    const raised = {
      code: 'EXECUTION_ERROR',
      errorName: 'ValueError',
      errorValue: 'why'
    };
    await this._check(
      'run_cell',
      { notebookPath, all: true },
      {
        ...raised,
        ran: 4,
        skipped: 1,
        cells: [
          { output: '42\nab\n7' },
          { output: "'abab'" },
          {},
          { output: 'ValueError' }
        ],
        saved: true
      }
    );
    await this._check('save_notebook', { notebookPath }, { saved: true });
    this._jupyter.expectEqual(this._storedRuns(), [
      [count + 1, 'stream 42\nab\n', 'execute_result 7'],
      [count + 2, "display_data 'abab'"],
      [count + 3],
      [count + 4, 'error ValueError'],
      [null]
    ]);
    for (const [code, errorName] of Object.entries({
      '1 // 0': 'ZeroDivisionError',
      missing: 'NameError',
      'missing(1)': 'NameError',
      '1 +': 'SyntaxError'
    })) {
      await this._check(
        'run_code',
        { notebookPath, code },
        { code: 'EXECUTION_ERROR', errorName, output: errorName }
      );
    }

    const released = await this._start(`gate${count}`);
    await this._jupyter.openGate(`gate${count}`);
    await this._check('wait_for_result', released, { output: '21' });
    const interrupted = await this._start('never');
    await this._check('interrupt_kernel', { notebookPath }, { stopped: true });
    await this._check('wait_for_result', interrupted, {
      code: 'EXECUTION_ERROR',
      errorName: 'KeyboardInterrupt',
      output: 'KeyboardInterrupt'
    });
  }

  async kernelChanges(): Promise<void> {
    const { notebookPath } = this;
    const gone = {
      code: 'EXECUTION_ERROR',
      errorName: 'NameError',
      output: 'NameError'
    };
    const restarted = await this._start('never');
    await this._check(
      'restart_kernel',
      { notebookPath },
      { kernel: 'python3' }
    );
    await this._check('wait_for_result', restarted, {
      code: 'KERNEL_RESTARTED',
      output: ''
    });
    await this._check('run_code', { notebookPath, code: 'x' }, gone);

    await this._check(
      'run_code',
      { notebookPath, code: 'x = 1\nexit()' },
      { output: '' }
    );
    // The old process answers for a moment, and then takes a run with it.
    const next = await this._until(
      () => this._settled('run_code', { notebookPath, code: 'x' }),
      result => result.code === 'EXECUTION_ERROR'
    );
    this._expect(next, { ...gone, kernelStarted: true });
  }

  /** Gets code under way that waits at a gate, and gives the arguments to follow it. */
  private async _start(gate: string): Promise<object> {
    const { notebookPath } = this;
    const code = `print("waiting")\nwait_for("${gate}")\nx`;
    const timeout = 0.1;
    let pendingId: string | undefined;
    const pending = await this._until(
      async () => {
        const result = await (pendingId
          ? this._jupyter.call('wait_for_result', { pendingId, timeout })
          : this._jupyter.call('run_code', { notebookPath, code, timeout }));
        ({ pendingId } = result);
        return result;
      },
      result => !result.status || result.output
    );
    this._jupyter.expectEqual(comparable(pending), {
      status: 'pending',
      tool: 'run_code',
      message: 'Running.',
      output: 'waiting'
    });
    return { pendingId };
  }

  private async _until(
    ask: () => Promise<Result>,
    isDone: (result: Result) => unknown
  ): Promise<Result> {
    let result = await ask();
    for (let tries = 1; !isDone(result) && tries < MOST_TRIES; tries++) {
      result = await ask();
    }
    return result;
  }

  private async _settled(tool: string, args: object): Promise<Result> {
    const result = await this._jupyter.call(tool, args);
    const { pendingId, status } = result;
    return status
      ? this._jupyter.call('wait_for_result', { pendingId })
      : result;
  }

  private async _check(
    tool: string,
    args: object,
    expected: Result
  ): Promise<void> {
    this._expect(await this._settled(tool, args), expected);
  }

  private _expect(result: Result, expected: Result): void {
    this._jupyter.expectEqual(comparable(result), {
      success: !expected.code,
      ...expected
    });
  }

  /** For each stored cell, its execution count and its outputs. */
  private _storedRuns(): unknown[] {
    const { cells } = withJoinedText(JSON.parse(this._jupyter.read('a.ipynb')));
    return cells.map(({ execution_count, outputs }: Result) => [
      execution_count,
      ...outputs.map(
        ({ output_type, text, ename, data }: Result) =>
          `${output_type} ${text ?? ename ?? [data['text/plain']].flat().join('')}`
      )
    ]);
  }
}

/** A result, with a traceback as the error's name, and without what Python's version decides. */
function comparable(result: Result): Result {
  const { errorName } = result;
  return JSON.parse(
    JSON.stringify(result, (key, value) => {
      if (
        IGNORED.test(key) ||
        (key === 'errorValue' && errorName !== 'ValueError')
      ) {
        return undefined;
      }
      if (key === 'output' && errorName && value?.includes(errorName)) {
        return errorName;
      }
      return key === 'skipped' ? value?.length : value;
    })
  );
}
