import type { ICall } from '../activity/call';
import { sourceOf } from '../activity/change';
import type { Fields } from '../core/errors';
import { invalid, messageOf, ToolError } from '../core/errors';
import { hashText } from '../core/text';
import { assertSeen } from '../core/textChange';
import type { Edit } from '../documents/edits';
import type { IIndexedCell, INotebook } from '../documents/notebook';
import { accessOf, assertWritable, findCell } from '../documents/notebook';
import { OpenNotebook } from '../documents/openNotebook';
import { cellSubject } from '../documents/planEdits';
import type { WatchedKernel } from '../kernels/watchedKernel';
import { flag, listOf, name, optional, path, text, timeout } from './arguments';
import type { IPage } from './page';
import { reportOn } from './reportOn';
import { sightingsIn } from './sightings';
import { defineTool } from './tool';

interface ISelection {
  cellId?: string;
  cellIds?: string[];
  all?: boolean;
  fromCellId?: string;
  skipCellIds?: string[];
  content?: string;
  sourceHash?: string;
}

export const runCell = defineTool({
  name: 'run_cell',
  title: 'Run cells',
  description:
    "Run cells in the notebook's kernel, started if need be, and get their outputs. Stops at the first error. With content it first rewrites cellId (needs sourceHash), or appends a new cell if there is no cellId. A long run returns pending: use wait_for_result.",
  effect: 'consequential',
  runs: 'cells',
  runsOnce: true,
  standsFor: ['run-cell'],
  arguments: {
    notebookPath: path,
    cellId: optional(name),
    cellIds: optional(listOf(name), 'Several, in this order.'),
    all: optional(flag, 'Every code cell.'),
    fromCellId: optional(name, 'With all: start here.'),
    skipCellIds: optional(listOf(name), 'With all.'),
    content: optional(text),
    sourceHash: optional(name),
    timeout
  },
  alsoDoes: ({ content, cellId }) => [
    content !== undefined && (cellId ? 'edit_cell' : 'add_cell')
  ],
  async handler({ notebookPath, ...selection }, call, page) {
    assertOneMeaning(selection);
    const { cellId, content, sourceHash } = selection;
    if (content === undefined) {
      const notebook = await page.notebooks.readInTurn(notebookPath);
      return runCells(notebook, selection, call, page);
    }
    const edit: Edit = cellId
      ? { action: 'edit', cellId, content, sourceHash }
      : { action: 'add', content };
    const { notebook, changes } = await page.editor.edit(
      notebookPath,
      [edit],
      call
    );
    const { id, after } = changes.at(-1)!;
    sightingsIn(notebook.ids).delete(id);
    // Only the text that was written, and accepted, may run.
    const written = { cellId: id, sourceHash: hashText(sourceOf(after!.cell)) };
    return runCells(notebook, written, call, page);
  }
});

export const runAll = defineTool({
  name: 'run_all',
  title: 'Run a whole notebook',
  description: 'Run every code cell in order, and stop at the first error.',
  effect: 'consequential',
  runs: 'cells',
  runsOnce: true,
  optional: true,
  arguments: {
    notebookPath: path,
    restart: optional(flag, 'Restart the kernel first.'),
    timeout
  },
  alsoDoes: ({ restart }) => ['run_cell', restart && 'restart_kernel'],
  async handler({ notebookPath, restart }, call, page) {
    const notebook = await page.notebooks.readInTurn(notebookPath);
    const connect = (): Promise<WatchedKernel> =>
      page.kernels.restart(notebook);
    return runCells(
      notebook,
      { all: true },
      call,
      page,
      restart ? connect : undefined
    );
  }
});

function assertOneMeaning(selection: ISelection): void {
  const { cellId, cellIds, all, fromCellId, skipCellIds, content, sourceHash } =
    selection;
  const ways = [cellId ?? content, cellIds, all || undefined].filter(
    way => way !== undefined
  );
  if (ways.length !== 1) {
    throw invalid(
      'Give exactly one of cellId, cellIds and all. content goes alone, or with cellId.'
    );
  }
  if ((fromCellId ?? skipCellIds) !== undefined && !all) {
    throw invalid('fromCellId and skipCellIds go with all.');
  }
  if (sourceHash !== undefined && cellId === undefined) {
    throw invalid('sourceHash goes with cellId.');
  }
}

async function runCells(
  notebook: INotebook,
  selection: ISelection,
  call: ICall,
  page: IPage,
  connect = (): Promise<WatchedKernel> => page.kernels.ensure(notebook)
): Promise<Fields> {
  const { cells, hiddenCellCount } = select(notebook, selection);
  const code = cells.filter(({ cell }) => cell.type === 'code');
  const saved = !(notebook instanceof OpenNotebook);
  if (code.length === 0) {
    return {
      cells: [],
      note: 'None of these is a code cell, so nothing ran.',
      hiddenCellCount,
      saved
    };
  }
  call.entry.cellId = code[0].cell.id;
  const { run, finished } = page.runner.runCells(notebook, code, connect, call);
  const report = await reportOn(run, notebook, call, page);
  const stored = await finished;
  call.entry.cellId = run.failure?.state?.step.cellId ?? call.entry.cellId;
  return report.ofCells({ hiddenCellCount, ...stored });
}

function select(
  notebook: INotebook,
  { cellId, cellIds, all, fromCellId, skipCellIds = [], sourceHash }: ISelection
): { cells: IIndexedCell[]; hiddenCellCount?: number } {
  assertWritable(notebook);
  const find = (id: string): IIndexedCell => findCell(notebook, id);
  let cells = (cellIds ?? (cellId ? [cellId] : [])).map(find);
  let hiddenCellCount: number | undefined;
  if (all) {
    const start = fromCellId === undefined ? 0 : find(fromCellId).index;
    const skipped = new Set(skipCellIds.map(id => find(id).index));
    const range = notebook.cells
      .map((cell, index) => ({ cell, index }))
      .filter(({ index }) => index >= start && !skipped.has(index));
    const visible = range.filter(
      ({ cell }) => accessOf(notebook, cell) !== 'none'
    );
    hiddenCellCount = range.length - visible.length || undefined;
    cells = visible.filter(({ cell }) => cell.type === 'code');
  }
  if (new Set(cells.map(({ index }) => index)).size < cells.length) {
    throw invalid('cellIds names a cell twice.');
  }
  try {
    cells.forEach(({ cell }) => assertWritable(notebook, cell));
  } catch (error) {
    const hint = all ? ' skipCellIds leaves it out.' : '';
    throw new ToolError('READ_ONLY', `Nothing ran. ${messageOf(error)}${hint}`);
  }
  if (sourceHash !== undefined) {
    assertSeen(
      cells[0].cell.source,
      sourceHash,
      cellSubject(notebook, cells[0].cell)
    );
  }
  return { cells, hiddenCellCount };
}
