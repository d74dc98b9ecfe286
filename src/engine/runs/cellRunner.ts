import type { Activity } from '../activity/activity';
import type { Fields } from '../core/errors';
import { messageOf } from '../core/errors';
import { hashText } from '../core/text';
import type { IQueuedCell } from '../documents/document';
import type { KernelNews } from '../kernels/kernelNews';
import type { IKernel } from '../kernels/kernels';
import { assertUnlocked } from '../kernels/kernels';
import type { ICell } from '../notebooks/cell';
import { tagsOf } from '../notebooks/cell';
import type { INotebook } from '../notebooks/notebook';
import { assertNoConflict, assertVisible } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { ISaved, Saves } from '../notebooks/saves';
import type { ICall } from '../ports/call';
import type { Presenters } from '../results/presenters';
import { takeFitting } from '../results/paging';
import { assertRunnable } from './assertRunnable';
import type { ISelection } from './cellSelection';
import { select } from './cellSelection';
import { LatestCopy } from './latestCopy';
import { writeAsTheyCome } from './liveOutputs';
import { statusOf } from './outcome';
import type { IEntry, IStored, OutputWriters } from './outputWriter';
import type { IRouteParts } from './route';
import { Route } from './route';
import type { IStep, Result } from './run';
import { Run } from './run';
import { RunReport } from './runReport';
import type { Runs } from './runs';

export interface IRunOptions {
  restart?: boolean;
  save?: boolean;
  /** The cells that the call wrote. Each needs its new hash, run or not. */
  written?: ReadonlySet<string>;
}

export interface IRunnerParts extends IRouteParts {
  activity: Activity;
  keepAlive(): () => void;
  kernelNews: KernelNews;
  notebooks: Notebooks;
  presenters: Presenters;
  runs: Runs;
  saves: Saves;
  writers: OutputWriters;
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
    const { run, stored } = this._start(latest, code, written, call, () =>
      restart
        ? kernels.restart(notebook, () => call.assertStillAllowed())
        : kernels.ensure(notebook, () => call.assertStillAllowed())
    );
    const report = new RunReport(run, call, this._parts, latest);
    const { note, saving: auto, ...outputs } = await stored;
    // What was written in a tab may have gone with it, unsaved.
    const ran = new Set(run.states.map(each => each.ran && each.step.cellId));
    const hasEdits = notebook.isSaved || [...written].every(id => ran.has(id));
    const saved = outputs.saved && hasEdits;
    call.log({ cellId: run.failure?.state?.step.cellId ?? code[0].id });
    const insists = save && !run.failure && !note && !(auto ?? { saved }).saved;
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
    written: ReadonlySet<string>,
    call: ICall,
    connect: () => Promise<IKernel>
  ): { run: Run; stored: Promise<IStored> } {
    const { runs, saves, writers } = this._parts;
    const { document } = latest.notebook;
    const writer = writers.of(document);
    const entries = new Map<string, IEntry>();
    const onRan = ({ id: cellId, source }: ICell, result: Result): void => {
      const { outputs, executionCount, messageId, shownIn, takenFrom } = result;
      const execution = { outputs, executionCount, messageId, trusted: true };
      document.ranIn(run.kernel!.id);
      // The user has cleared the cell, run it again, or closed it with what it had.
      if (
        shownIn &&
        result.failure &&
        result.failure.code !== 'EXECUTION_ERROR'
      ) {
        return writer.forget(cellId);
      }
      entries.set(
        cellId,
        writer.put({ cellId, source, execution, shownIn, takenFrom })
      );
      if (
        !shownIn &&
        outputs.some(each => each.output_type === 'display_data')
      ) {
        runs.followDisplays(run, (id, updated) => {
          const entry = entries.get(id);
          return entry && writer.update(entry, updated);
        });
      }
    };
    const route = new Route(call.id, this._parts, document);
    const run = new Run(
      call,
      route,
      cells.map(cell => this._step(latest, cell, call, route, onRan))
    );
    const save = async (): Promise<ISaved | undefined> =>
      written.size > 0 || run.states.some(each => each.begun)
        ? saves.afterRun(document, call)
        : undefined;
    const release = this._parts.keepAlive();
    const stored = runs
      .execute(run, call, connect)
      .then(() => writer.finish([...entries.values()], save))
      .finally(release);
    return { run, stored };
  }

  private _step(
    latest: LatestCopy,
    cell: ICell,
    call: ICall,
    route: Route,
    onRan: (cell: ICell, result: Result) => void
  ): IStep {
    const { activity, writers } = this._parts;
    const { document } = latest.notebook;
    const { id, source } = cell;
    const queued: IQueuedCell = { state: 'queued' };
    const dequeue = document.queue(id, queued);
    let stopWriting: (() => void) | undefined;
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
        const writer = writers.of(document);
        writer.forget(id);
        stopWriting = writeAsTheyCome(
          writer,
          () => ({ cellId: id, source, ...route.whereabouts }),
          brief => route.progress(brief)
        );
        activity.recordRun(document.path, id, hashText(source), call.agent);
      },
      onEnded: result => {
        dequeue();
        stopWriting?.();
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
  ): Promise<ISaved | undefined> {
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
