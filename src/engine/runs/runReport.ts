import { within } from '../core/async';
import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { mask } from '../core/secrets';
import {
  commonPrefixLength,
  headAndTail,
  jsonBytes,
  largestFitting
} from '../core/text';
import type { KernelNews } from '../kernels/kernelNews';
import type { ICell } from '../notebooks/cell';
import type { INotebook } from '../notebooks/notebook';
import { accessOf } from '../notebooks/notebook';
import type { ICall } from '../ports/call';
import type { CellPresenter } from '../results/cellPresenter';
import { shortenOutput, takeFitting } from '../results/paging';
import type { Presenters } from '../results/presenters';
import type { LatestCopy } from './latestCopy';
import type { IRunProgress, IStepState, Run } from './run';

const CODE_OUTPUT_LENGTH = 12_000;
const CELL_OUTPUT_LENGTH = 6000;
/** For each cell of a run of several. */
const SHARED_OUTPUT_LENGTH = 1500;
const PENDING_OUTPUT_LENGTH = 3000;
const ERROR_VALUE_LENGTH = 1000;
const REFRESH_MS = 2000;
const CHANGED =
  'Its text changed after it was sent, so this output is of the old text.';

/** What an agent is told of a run, while it goes on and when it is over. */
export class RunReport {
  /** Makes `call` report on `run`, in pending results and with its figures. */
  constructor(
    private _run: Run,
    private _call: ICall,
    private _parts: { kernelNews: KernelNews; presenters: Presenters },
    private _latest?: LatestCopy
  ) {
    this._budget = _call.budget;
    this._first = _latest?.notebook;
    _call.progress = () => this._progress();
    _call.images = () =>
      _parts.presenters.draw(
        _call,
        _latest?.notebook,
        _run.states.flatMap(state =>
          state.ran && this._shows(state)
            ? this._presenter.figures(state.outputs ?? [], state.step.cellId)
            : []
        )
      );
  }

  /** `fields`, with what the agent must be told of the kernel. */
  withNews(fields: Fields): Fields {
    const { kernel, process } = this._run;
    const news =
      kernel &&
      this._parts.kernelNews.tell(this._call, this._first, kernel, process);
    const note = [news?.note, fields.note].filter(Boolean).join(' ');
    return { ...fields, ...news, note: note || undefined };
  }

  private async _progress(): Promise<Fields> {
    const asking = Promise.all([this._run.progress(), this._latest?.refresh()]);
    const [kernel] = (await within(asking, REFRESH_MS).catch(() => {})) ?? [];
    // While the levels are unknown, so is what may be shown.
    if (!kernel) {
      return {};
    }
    await this._prepare();
    const { states, current } = this._run;
    const done = current ? states.indexOf(current) : states.length;
    const texts = states.flatMap(state => {
      const { text } = this._takeNew(state);
      return text && states.length > 1
        ? `[${this._id(state)}]\n${text}`
        : text || [];
    });
    const ahead = kernel.current;
    const isBehind = current && !current.begun && !kernel.outputs;
    const aheadId = isBehind ? ahead?.cellId : undefined;
    const text = texts.join('\n');
    // No cell keeps the output of loose code, so it gets all the room it can.
    const output = states[0].step.cellId
      ? headAndTail(text, PENDING_OUTPUT_LENGTH, () => 'read_cell')
      : this._shortened(text);
    return {
      message: this._message(kernel),
      cellId: current && this._id(current),
      progress: states.length > 1 ? `${done}/${states.length}` : undefined,
      queuedBehind:
        aheadId && !this._isHidden(aheadId)
          ? this._presenter.id(aheadId)
          : undefined,
      prompt:
        ahead?.prompt !== undefined && !this._isHidden(ahead.cellId ?? '')
          ? ahead.prompt
          : undefined,
      output: output || undefined
    };
  }

  /** The result of loose code. Throws its failure. */
  async ofCode(): Promise<Fields> {
    await this._prepareEnd();
    const { text } = this._takeNew(this._run.states[0]);
    return this._conclude({ output: this._shortened(text) });
  }

  /**
   * The result of a run of cells. Throws its failure. Cells that the call has
   * `written` need their ids and hashes, even if they did not run.
   */
  async ofCells(extra: Fields, written: ReadonlySet<string>): Promise<Fields> {
    await this._prepareEnd();
    const { states, failure } = this._run;
    const failed = failure?.state?.ran ? failure.state : undefined;
    const ran = states.filter(state => state.ran);
    const skipped = states
      .filter(state => !state.ran)
      .map(state => this._id(state));
    const listedSkips = takeFitting(skipped, this._budget / 20);
    const lead = {
      ran: states.length > 1 ? ran.length : undefined,
      failedCellId: failed && states.length > 1 ? this._id(failed) : undefined,
      skipped: skipped.length ? listedSkips : undefined,
      skippedCount:
        skipped.length > listedSkips.length ? skipped.length : undefined
    };
    const listed = states.filter(
      state =>
        (state.ran || written.has(state.step.cellId!)) && this._shows(state)
    );
    return this._conclude({
      ...lead,
      ...this._cells(listed, failed),
      ...extra
    });
  }

  /** As many cells as fit, with outputs as long as fit. */
  private _cells(states: IStepState[], failed?: IStepState): Fields {
    const room = this._budget * 0.85;
    const hashes = this._hashFields(states, failed);
    const rows = states.map((state, index) => ({
      state,
      ...this._takeNew(state),
      id: this._id(state),
      hash: hashes[index]
    }));
    const present = (row: (typeof rows)[number], length: number): Fields => {
      const { state, id, hash, text, start } = row;
      const most =
        state === failed || rows.length === 1 ? CELL_OUTPUT_LENGTH : length;
      const base = mask(state.step.code).length + start;
      return {
        id,
        ...hash,
        output: shortenOutput(text, most, room * 0.7, base).text || undefined
      };
    };
    const at = (length: number): Fields[] =>
      rows.map(row => present(row, length));
    const length = largestFitting(
      SHARED_OUTPUT_LENGTH,
      each => jsonBytes(at(each)) <= room
    );
    // The failure is kept first, then what led up to it, then what came after.
    const all = at(length);
    const end = failed ? states.indexOf(failed) + 1 || all.length : all.length;
    const kept = new Set(
      takeFitting([...all.slice(0, end).reverse(), ...all.slice(end)], room)
    );
    const cut = all.length - kept.size;
    return {
      cells: all.filter(cell => kept.has(cell)),
      cut: cut
        ? `${cut} cells are not listed; read_notebook has them.`
        : undefined
    };
  }

  /** A hash is of the text that the cell has now, which may not be the one that ran. */
  private _hashFields(states: IStepState[], failed?: IStepState): Fields[] {
    const cells = states.flatMap(({ step }) => this._cell(step.cellId!) ?? []);
    const fields = this._first!.document.seenBy(this._call).hashFields(
      cells,
      failed?.step.cellId
    );
    const byId = new Map(cells.map((cell, i) => [cell.id, fields[i]]));
    return states.map(({ step, ran }) => {
      const source = this._cell(step.cellId!)?.source ?? step.code;
      const changed = ran && source !== step.code;
      return {
        ...byId.get(step.cellId!),
        ...(changed && { outdated: true, note: CHANGED })
      };
    });
  }

  /** The report leaves out a cell that the owner has hidden meanwhile. */
  private async _prepareEnd(): Promise<void> {
    await this._latest?.refresh().catch(() => undefined);
    await this._prepare();
  }

  private async _prepare(): Promise<void> {
    const { kernel, states } = this._run;
    const [{ step }] = states;
    this._presenter = await this._parts.presenters.of(
      this._call,
      this._latest?.notebook,
      states.flatMap(state => state.outputs ?? []),
      { kernel, ownCode: step.cellId || step.silent ? '' : step.code }
    );
  }

  private _shortened(codeOutput: string): string {
    return shortenOutput(codeOutput, CODE_OUTPUT_LENGTH, this._budget * 0.8)
      .text;
  }

  private _conclude(fields: Fields): Fields {
    const { failure } = this._run;
    const result = this.withNews(fields);
    if (!failure) {
      return result;
    }
    const { code, message, fields: cause } = failure.error;
    if (failure.state && !this._shows(failure.state)) {
      throw new ToolError(
        code,
        'The run stopped at a cell that is no longer available.',
        result
      );
    }
    const error =
      code === 'EXECUTION_ERROR'
        ? this._presenter.error(
            cause.errorName as string,
            cause.errorValue as string
          )
        : undefined;
    const most = Math.min(ERROR_VALUE_LENGTH, this._budget / 20);
    throw new ToolError(code, message, {
      ...cause,
      ...error,
      errorValue:
        error && headAndTail(mask(error.errorValue), most, () => 'see output'),
      ...result
    });
  }

  private _message(kernel: IRunProgress): string {
    const { current } = this._run;
    if (!current) {
      return 'Saving the outputs.';
    }
    if (kernel.current?.prompt !== undefined) {
      return 'The kernel waits for the user to answer input() in the notebook. interrupt_kernel cancels it.';
    }
    if (kernel.unattended) {
      return kernel.unattended.prompt === undefined
        ? 'Running; the page that sent it has gone. If it waits in input(), nobody can answer, and interrupt_kernel ends it.'
        : 'It waits in input(), and the page that could answer has gone. interrupt_kernel ends it.';
    }
    if (!kernel.connected) {
      return 'Starting or connecting to the kernel.';
    }
    return current.begun
      ? 'Running.'
      : 'Queued: the kernel is busy or starting.';
  }

  /** The output that no earlier report has given, and where in the whole it starts. */
  private _takeNew(state: IStepState): { text: string; start: number } {
    const reported = this._reported.get(state) ?? '';
    // A skipped cell's old outputs are not this run's.
    if (!state.outputs || state.ran === false || !this._shows(state)) {
      return { text: '', start: 0 };
    }
    const text = this._presenter.output(state.outputs);
    this._reported.set(state, text);
    const common = commonPrefixLength(reported, text);
    // A progress bar rewrites its line, so that line is given again.
    const start =
      common < reported.length
        ? text.slice(0, common).lastIndexOf('\n') + 1
        : common + Number(common > 0 && text[common] === '\n');
    return { text: text.slice(start), start };
  }

  /** The owner can hide a cell while it runs. */
  private _shows({ step }: IStepState): boolean {
    return step.cellId === undefined || !this._isHidden(step.cellId);
  }

  private _isHidden(cellId: string): boolean {
    const notebook = this._latest?.notebook;
    const cell = this._cell(cellId);
    // A cell that has gone may be one of the hidden ones, under another id.
    const suspects = cell ? [cell] : [undefined, ...(notebook?.cells ?? [])];
    return (
      !!notebook && suspects.some(each => accessOf(notebook, each) === 'none')
    );
  }

  private _cell(id: string): ICell | undefined {
    const cells = this._latest?.notebook.cells;
    if (cells !== this._indexed) {
      this._indexed = cells;
      this._byId = new Map(cells?.map(cell => [cell.id, cell]));
    }
    return this._byId.get(id);
  }

  private _id({ step }: IStepState): string | undefined {
    return step.cellId && this._presenter.id(step.cellId);
  }

  private _budget: number;
  private _byId = new Map<string, ICell>();
  /** The notebook as it was when the run began. */
  private _first?: INotebook;
  private _indexed?: readonly ICell[];
  private _presenter!: CellPresenter;
  private _reported = new Map<IStepState, string>();
}
