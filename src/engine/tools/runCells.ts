import type { ICall } from '../call';
import type { Fields } from '../core/errors';
import { messageOf } from '../core/errors';
import type { INotebook } from '../notebooks/notebook';
import { OpenNotebook } from '../../hosts/page/documents/openNotebook';
import { hashFields } from '../documents/readLedger';
import type { WatchedKernel } from '../kernels/watchedKernel';
import type { ISelection } from '../runs/cellSelection';
import { select } from '../runs/cellSelection';
import type { IPage } from './services';
import { takeFitting } from '../results/paging';
import { reportOn } from '../results/reportOn';

interface IRunOptions {
  connect?: () => Promise<WatchedKernel>;
  save?: boolean;
  /** The cells that the call wrote. Each needs its new hash, run or not. */
  written?: ReadonlySet<string>;
}

/** Runs the selected cells, and gives the result of the call. */
export async function runCells(
  notebook: INotebook,
  selection: ISelection,
  call: ICall,
  page: IPage,
  options: IRunOptions
): Promise<Fields> {
  const {
    connect = (): Promise<WatchedKernel> => page.kernels.ensure(notebook),
    save,
    written = new Set()
  } = options;
  const { cells, hiddenCellCount } = select(notebook, selection);
  const { ids } = notebook;
  const code = cells.filter(({ cell }) => cell.type === 'code');
  const toRun = new Set(code.map(({ cell }) => cell.id));
  const others = notebook.cells
    .filter(({ id }) => written.has(id) && !toRun.has(id))
    .map(({ id, source }) => ({
      id: ids.shorten(id),
      ...hashFields(ids, id, source)
    }));
  const listed = takeFitting(others, call.budget / 20);
  const fields = {
    hiddenCellCount,
    writtenOnly: listed.length ? listed : undefined,
    writtenOnlyCount: others.length > listed.length ? others.length : undefined
  };
  const saveIfAsked = async (): Promise<Fields | undefined> =>
    save
      ? saveAfterRun(call.entry.path ?? notebook.path, call, page)
      : undefined;
  if (code.length === 0) {
    return {
      cells: [],
      note: 'None of these is a code cell, so nothing ran.',
      ...fields,
      saved: !(notebook instanceof OpenNotebook),
      ...(await saveIfAsked())
    };
  }
  call.entry.cellId = code[0].cell.id;
  const { run, finished } = page.runner.runCells(notebook, code, connect, call);
  const report = await reportOn(run, notebook, call, page);
  const stored = await finished;
  call.entry.cellId = run.failure?.state?.step.cellId ?? call.entry.cellId;
  // A note says that outputs are missing, which no save would mend.
  const savable = !run.failure && !stored.saved && !stored.note;
  const saving = savable ? await saveIfAsked() : undefined;
  return report.ofCells({ ...fields, ...stored, ...saving }, written);
}

/** The run's outputs are worth having even if the save fails. */
async function saveAfterRun(
  path: string,
  call: ICall,
  { ai, notebooks }: IPage
): Promise<Fields | undefined> {
  call.progress = undefined;
  try {
    const wasOpen = await notebooks.save(path, () => ai.saveNotebook(path));
    return wasOpen ? { saved: true } : undefined;
  } catch (error) {
    return { saved: false, note: `It was not saved. ${messageOf(error)}` };
  }
}
