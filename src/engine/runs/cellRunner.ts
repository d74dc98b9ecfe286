import type { Activity } from '../activity/activity';
import type { Fields } from '../core/errors';
import { messageOf } from '../core/errors';
import { hashText } from '../core/text';
import type { IQueuedCell } from '../documents/document';
import type { KernelNews } from '../kernels/kernelNews';
import type { IKernel, Kernels } from '../kernels/kernels';
import { assertUnlocked } from '../kernels/kernels';
import type { ICell } from '../notebooks/cell';
import { tagsOf } from '../notebooks/cell';
import type { INotebook } from '../notebooks/notebook';
import { assertNoConflict, assertVisible } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { Saves } from '../notebooks/saves';
import type { ICall } from '../ports/call';
import type { IExecuted } from '../ports/kernels';
import type { Presenters } from '../results/presenters';
import { takeFitting } from '../results/paging';
import { assertRunnable } from './assertRunnable';
import type { ISelection } from './cellSelection';
import { select } from './cellSelection';
import { LatestCopy } from './latestCopy';
import type { IStored } from './outputWriter';
import { OutputWriter } from './outputWriter';
import type { IStep } from './run';
import { Run } from './run';
import { RunReport } from './runReport';
import type { Runs } from './runs';

export interface IRunOptions {
  restart?: boolean;
  save?: boolean;
  /** The cells that the call wrote. Each needs its new hash, run or not. */
  written?: ReadonlySet<string>;
}

export interface IRunnerParts {
  activity: Activity;
  keepAlive(): () => void;
  kernelNews: KernelNews;
  kernels: Kernels;
  notebooks: Notebooks;
  presenters: Presenters;
  runs: Runs;
  saves: Saves;
}

/** Runs a notebook's cells, and stores their outputs. */
export class CellRunner {
  constructor(private _parts: IRunnerParts) {}

  /** Throws unless every selected cell may run. */
  assertSelectable(
    notebook: INotebook,
    selection: ISelection,
    call: ICall
  ): void {
    select(notebook, selection, notebook.document.seenBy(call));
  }

  /** Gives the result of the call. */
  async run(
    notebook: INotebook,
    selection: ISelection,
    call: ICall,
    { restart, save, written = new Set() }: IRunOptions = {}
  ): Promise<Fields> {
    const { kernels, notebooks } = this._parts;
    const { document } = assertNoConflict(notebook);
    const seen = document.seenBy(call);
    const { cells, hiddenCellCount } = select(notebook, selection, seen);
    const code = cells.map(({ cell }) => cell).filter(c => c.type === 'code');
    const fields = {
      hiddenCellCount,
      ...writtenOnly(notebook, code, written, call)
    };
    if (code.length === 0) {
      const saving = save
        ? await this._save(notebook, call)
        : written.size
          ? await this._parts.saves.afterRun(document, call)
          : undefined;
      const notes = [
        'None of these is a code cell, so nothing ran.',
        saving?.note
      ];
      return {
        cells: [],
        ...fields,
        saved: saving?.saved ?? notebook.isSaved,
        note: notes.filter(Boolean).join(' ')
      };
    }
    call.log({ cellId: code[0].id });
    const latest = new LatestCopy(notebooks, notebook);
    call.isCurrent = async () => {
      const now = await notebooks.readAsOwnerInTurn(notebook.document);
      const again = select(now, { ...selection, sourceHash: undefined }, seen);
      return textOf(again.cells.map(({ cell }) => cell)) === textOf(code);
    };
    const { run, stored } = this._start(latest, code, call, () =>
      restart
        ? kernels.restart(notebook, () => call.assertStillAllowed())
        : kernels.ensure(notebook, () => call.assertStillAllowed())
    );
    const report = new RunReport(run, call, this._parts, latest);
    const { saved: hasOutputs, note } = await stored;
    // What was written in a tab may have gone with it, unsaved.
    const saved = hasOutputs && (notebook.isSaved || written.size === 0);
    call.log({ cellId: run.failure?.state?.step.cellId ?? code[0].id });
    const hasWork = written.size > 0 || run.states.some(each => each.begun);
    const auto = hasWork && (await this._parts.saves.afterRun(document, call));
    const insists = save && !run.failure && !note && !(auto || { saved }).saved;
    const saving = insists ? await this._save(notebook, call) : auto;
    // A note says that outputs are missing, which no save would mend.
    return report.ofCells(
      { ...fields, saved, note, ...(!note && saving) },
      written
    );
  }

  private _start(
    latest: LatestCopy,
    cells: ICell[],
    call: ICall,
    connect: () => Promise<IKernel>
  ): { run: Run; stored: Promise<IStored> } {
    const { notebooks, runs } = this._parts;
    const writer = new OutputWriter(notebooks, latest.notebook.document);
    const store = ({ id: cellId, source }: ICell, result: IExecuted): void => {
      const { outputs, executionCount } = result;
      const execution = { outputs, executionCount, trusted: true };
      writer.put({ cellId, source, execution });
    };
    const withDisplays = new Map<string, [ICell, IExecuted]>();
    const onRan = (cell: ICell, result: IExecuted): void => {
      latest.notebook.document.ranIn(run.kernel!.id);
      if (run.kernel!.showsCells) {
        return;
      }
      store(cell, result);
      if (result.outputs.some(each => each.output_type === 'display_data')) {
        withDisplays.set(cell.id, [cell, result]);
        runs.followDisplays(run, (cellId, outputs) => {
          const [cell, result] = withDisplays.get(cellId) ?? [];
          return cell && store(cell, { ...result!, outputs });
        });
      }
    };
    const run = new Run(
      call,
      cells.map(cell => this._step(latest, cell, call, onRan))
    );
    const release = this._parts.keepAlive();
    const stored = runs
      .execute(run, call, connect)
      .then(() => writer.close())
      .then(each => (run.kernel?.showsCells ? { saved: false } : each))
      .finally(release);
    return { run, stored };
  }

  private _step(
    latest: LatestCopy,
    cell: ICell,
    call: ICall,
    onRan: (cell: ICell, result: IExecuted) => void
  ): IStep {
    const { activity } = this._parts;
    const { document } = latest.notebook;
    const { id, source } = cell;
    const queued: IQueuedCell = { state: 'queued' };
    const dequeue = document.queue(id, queued);
    return {
      cellId: id,
      code: source,
      mayFail: tagsOf(cell).includes('raises-exception'),
      check: async kernel => {
        const notebook = assertVisible(await latest.beforeSending());
        assertRunnable(notebook, id, source, document.seenBy(call));
        assertUnlocked(notebook, kernel);
      },
      onBegun: () => {
        queued.state = 'running';
        activity.recordRun(document.path, id, hashText(source), call.agent);
      },
      onEnded: result => {
        dequeue();
        if (queued.state === 'running') {
          activity.recordOutcome(document.path, id, statusOf(result));
        }
        if (result?.ran) {
          onRan(cell, result);
        }
      }
    };
  }

  /** The run's outputs are worth having even if the save fails. */
  private async _save(
    { document }: INotebook,
    call: ICall
  ): Promise<IStored | undefined> {
    call.progress = undefined;
    try {
      const wasOpen = await this._parts.notebooks.save(document.path, call);
      return wasOpen ? { saved: true } : undefined;
    } catch (error) {
      return { saved: false, note: `It was not saved. ${messageOf(error)}` };
    }
  }
}

function textOf(cells: ICell[]): string {
  return JSON.stringify(
    cells.flatMap(({ id, type, source }) =>
      type === 'code' ? [id, source] : []
    )
  );
}

function statusOf(result?: IExecuted): string {
  if (result?.outputs.some(({ output_type }) => output_type === 'error')) {
    return 'error';
  }
  const { code } = result?.failure ?? {};
  return code === 'EXECUTION_ERROR'
    ? 'error'
    : result && !code
      ? 'ok'
      : 'aborted';
}

/** The cells that the call wrote and that are not to run. */
function writtenOnly(
  { cells, document, ids }: INotebook,
  toRun: ICell[],
  written: ReadonlySet<string>,
  call: ICall
): Fields {
  const running = new Set(toRun);
  const others = cells.filter(
    cell => written.has(cell.id) && !running.has(cell)
  );
  const rows = document
    .seenBy(call)
    .hashFields(others)
    .map((fields, i) => ({ id: ids.shorten(others[i].id), ...fields }));
  const listed = takeFitting(rows, call.budget / 20);
  return {
    writtenOnly: listed.length ? listed : undefined,
    writtenOnlyCount: rows.length > listed.length ? rows.length : undefined
  };
}
