import type { IFigure } from '../call';
import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { mask } from '../core/secrets';
import {
  commonPrefixLength,
  headAndTail,
  jsonBytes,
  largestFitting
} from '../core/text';
import type { IStepState, Run } from '../runs/run';
import type { CellPresenter } from './cellPresenter';
import { shortenOutput, takeFitting } from './paging';

const CODE_OUTPUT_LENGTH = 12_000;
const CELL_OUTPUT_LENGTH = 6000;
/** For each cell of a run of several. */
const SHARED_OUTPUT_LENGTH = 1500;
const PENDING_OUTPUT_LENGTH = 3000;
const ERROR_VALUE_LENGTH = 1000;
const NEW_KERNEL = 'This ran in a new kernel, with no earlier variables.';

/** What an agent is told of a run, while it goes on and when it is over. */
export class RunReport {
  constructor(
    private _run: Run,
    private _presenter: CellPresenter,
    private _budget: number,
    private _isHidden: (cellId: string) => boolean
  ) {}

  progress(): Fields {
    this._presenter.recheckLevels();
    const { states, kernel } = this._run;
    const done = states.filter(state => state.ran !== undefined).length;
    const current = states.at(done);
    const texts = states.flatMap(state => {
      const { text } = this._takeNew(state);
      return text && states.length > 1
        ? `[${this._id(state)}]\n${text}`
        : text || [];
    });
    const ahead = kernel?.requests.open.at(0);
    const waiting = current && !current.request?.executed;
    const aheadId =
      waiting && ahead !== current.request ? ahead?.cell?.cellId : undefined;
    const text = texts.join('\n');
    // No cell keeps the output of loose code, so it gets all the room it can.
    const output = states[0].step.cellId
      ? headAndTail(text, PENDING_OUTPUT_LENGTH, () => 'read_cell')
      : this._shortened(text);
    return {
      message: this._message(current),
      cellId: current && this._id(current),
      progress: states.length > 1 ? `${done}/${states.length}` : undefined,
      queuedBehind:
        aheadId && !this._isHidden(aheadId)
          ? this._presenter.id(aheadId)
          : undefined,
      prompt:
        ahead?.prompt !== undefined && !this._isHidden(ahead.cell?.cellId ?? '')
          ? ahead.prompt
          : undefined,
      output: output || undefined
    };
  }

  figures(): IFigure[] {
    return this._run.states.flatMap(state =>
      state.ran && state.sent && this._shows(state)
        ? this._presenter.figures(state.sent.outputs(), state.step.cellId)
        : []
    );
  }

  /** The result of loose code. Throws its failure. */
  ofCode(): Fields {
    this._presenter.recheckLevels();
    const { text } = this._takeNew(this._run.states[0]);
    return this._conclude({ output: this._shortened(text) });
  }

  /**
   * The result of a run of cells. Throws its failure. Cells that the call has
   * `written` need their ids and hashes, even if they did not run.
   */
  ofCells(extra: Fields, written: ReadonlySet<string>): Fields {
    this._presenter.recheckLevels();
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
    const rows = states.map(state => ({
      state,
      ...this._takeNew(state),
      id: this._id(state),
      hash: this._presenter.hashOf(state.step.cellId!, state.step.source)
    }));
    const present = (row: (typeof rows)[number], length: number): Fields => {
      const { state, id, hash, text, start } = row;
      const most =
        state === failed || rows.length === 1 ? CELL_OUTPUT_LENGTH : length;
      const base = mask(state.step.source).length + start;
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

  private _shortened(codeOutput: string): string {
    return shortenOutput(codeOutput, CODE_OUTPUT_LENGTH, this._budget * 0.8)
      .text;
  }

  private _conclude(fields: Fields): Fields {
    const { failure, freshKernel } = this._run;
    const note = [freshKernel && NEW_KERNEL, fields.note]
      .filter(Boolean)
      .join(' ');
    const result = {
      ...fields,
      kernelStarted: freshKernel || undefined,
      note: note || undefined
    };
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

  private _message(current?: IStepState): string {
    const { kernel } = this._run;
    if (!current) {
      return 'Saving the outputs.';
    }
    if (kernel?.requests.open.some(request => request.prompt !== undefined)) {
      return 'The kernel waits for the user to answer input() in the notebook. interrupt_kernel cancels it.';
    }
    if (kernel?.connection.connectionStatus !== 'connected') {
      return 'Starting or connecting to the kernel.';
    }
    return current.request?.executed
      ? 'Running.'
      : 'Queued: the kernel is busy or starting.';
  }

  /** The output that no earlier report has given, and where in the whole it starts. */
  private _takeNew(state: IStepState): { text: string; start: number } {
    const reported = this._reported.get(state) ?? '';
    // A skipped cell's old outputs are not this run's.
    if (!state.sent || state.ran === false || !this._shows(state)) {
      return { text: '', start: 0 };
    }
    this._presenter.kernel = this._run.kernel;
    const text = this._presenter.output(state.sent.outputs());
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

  private _id({ step }: IStepState): string | undefined {
    return step.cellId && this._presenter.id(step.cellId);
  }

  private _reported = new Map<IStepState, string>();
}
