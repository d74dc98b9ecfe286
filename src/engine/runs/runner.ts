import type { ILabStatus } from '@jupyterlab/application';
import type { INotebookCellExecutor } from '@jupyterlab/notebook';

import type { Activity } from '../activity/activity';
import type { ICall } from '../call';
import { hashText } from '../core/text';
import { tagsOf } from '../notebooks/cell';
import type { LatestCopies } from '../notebooks/latestCopies';
import type { IIndexedCell, INotebook } from '../notebooks/notebook';
import { OpenNotebook } from '../../hosts/page/documents/openNotebook';
import type { RunOutputs } from './runOutputs';
import type { IDetached } from '../kernels/sendCode';
import { sendDetached } from '../kernels/sendCode';
import { OutputWriter } from './outputWriter';
import type { IStep } from './run';
import { Run } from './run';
import { ShownStep } from '../../hosts/page/kernels/sendShownCell';
import { stillRunnable } from './assertRunnable';
import type { WatchedKernel } from '../kernels/watchedKernel';

export interface IStartedRun {
  run: Run;
  /** Never rejects. Settles when the run is over and its outputs are stored. */
  finished: Promise<{ saved: boolean; note?: string }>;
}

/** Starts runs of cells and of loose code. */
export class Runner {
  constructor(
    private _executor: INotebookCellExecutor,
    private _latest: LatestCopies,
    private _outputs: RunOutputs,
    private _activity: Activity,
    private _status: ILabStatus | null
  ) {}

  runCells(
    notebook: INotebook,
    cells: readonly IIndexedCell[],
    connect: () => Promise<WatchedKernel>,
    call: ICall
  ): IStartedRun {
    const activity = this._activity.notebook(notebook.path);
    const shown =
      notebook instanceof OpenNotebook && notebook.panel && notebook;
    const path = (): string => call.entry.path ?? notebook.path;
    const writer = shown ? undefined : new OutputWriter(this._outputs, path);
    const refresh = (): Promise<void> => this._latest.refresh(notebook, path());
    const steps = cells.map((target): IStep => {
      const { cell } = target;
      const { source } = cell;
      const mayFail = tagsOf(cell).includes('raises-exception');
      const step = shown
        ? new ShownStep(this._executor, shown, cell, mayFail)
        : closedStep(target, mayFail, writer!);
      const queued = activity.queue(cell.id, call.agent);
      return {
        cellId: cell.id,
        source,
        mayFail,
        send: kernel => {
          const latest = shown || this._latest.of(notebook);
          if (!shown && latest !== notebook) {
            stillRunnable(latest, cell.id, source);
          }
          return step.send(kernel);
        },
        finish: ran => {
          activity.end(queued);
          step.finish?.(ran);
        }
      };
    });
    const run = new Run(steps, true, refresh);
    // The tab's icon would otherwise flip twice a cell, which takes longer than a quick one.
    const busy = shown && cells.length > 1 && this._status?.setBusy();
    const finished = run
      .execute(connect, () => shown && call.awaitUser())
      .then(async () => {
        if (busy) {
          busy.dispose();
        }
        const stored = (await writer?.close()) ?? { saved: false };
        // The report leaves out a cell that the owner has hidden meanwhile.
        await run.catchUp().catch(() => undefined);
        return stored;
      });
    return { run, finished };
  }

  /** Runs code in no cell: no execution count, and no effect on queued cells. */
  runCode(
    content: Parameters<typeof sendDetached>[1],
    connect: () => Promise<WatchedKernel>
  ): { run: Run; finished: Promise<IDetached['reply']> } {
    let sent: IDetached | undefined;
    const request = { ...content, store_history: false, stop_on_error: false };
    const run = new Run(
      [
        {
          source: content.code,
          send: kernel => (sent = sendDetached(kernel, request))
        }
      ],
      false
    );
    const finished = run
      .execute(connect, () => undefined)
      .then(() => sent?.reply);
    return { run, finished };
  }
}

function closedStep(
  { cell, index }: IIndexedCell,
  mayFail: boolean,
  writer: OutputWriter
): Pick<IStep, 'send' | 'finish'> {
  const { id: cellId, source: code } = cell;
  let sent: IDetached | undefined;
  const store = (): void =>
    writer.put({
      cellId,
      index,
      sourceHash: hashText(code),
      outputs: sent?.outputs() ?? [],
      executionCount: sent?.reply?.execution_count ?? null,
      trusted: true
    });
  return {
    send: kernel => {
      if (!code.trim()) {
        const outcome = Promise.resolve({ status: 'ok' as const });
        return { outcome, outputs: () => [], cancel: () => undefined };
      }
      sent = sendDetached(kernel, { code, stop_on_error: !mayFail }, cellId);
      sent.onUpdate = store;
      return sent;
    },
    finish: ran => ran && store()
  };
}
