import * as z from 'zod/mini';

import type { ICall } from '../activity/call';
import { sourceOf } from '../activity/change';
import type { Fields } from '../core/errors';
import { invalid, messageOf } from '../core/errors';
import { hashText } from '../core/text';
import type { ITextChange } from '../core/textChange';
import { changesText } from '../core/textChange';
import type { Edit } from '../documents/edits';
import type { INotebook } from '../documents/notebook';
import { OpenNotebook } from '../documents/openNotebook';
import { hashFields, noteWritten } from '../documents/sightings';
import type { WatchedKernel } from '../kernels/watchedKernel';
import { flag, listOf, name, optional, path, text, timeout } from './arguments';
import type { ISelection } from './cellSelection';
import { select } from './cellSelection';
import type { IPage } from './page';
import { reportOn } from './reportOn';
import { defineTool } from './tool';

/** A cell to write before it runs; one with no id is appended. */
interface IWriting extends ITextChange {
  cellId?: string;
}

interface IRunArguments extends IWriting, Omit<ISelection, 'named'> {
  cellIds?: string[];
  all?: boolean;
  edits?: IWriting[];
}

interface IRunOptions {
  connect?: () => Promise<WatchedKernel>;
  save?: boolean;
  /** The call wrote the cells, so each needs its new hash, run or not. */
  written?: boolean;
}

const writing = {
  cellId: optional(name),
  content: optional(text),
  sourceHash: optional(name),
  find: optional(name),
  replace: optional(text)
};

export const runCell = defineTool({
  name: 'run_cell',
  title: 'Run cells',
  description:
    "Run cells in the notebook's kernel, started if need be, and get their outputs. Stops at the first error. It can first change cellId, as edit_cell does (find + replace, or content + sourceHash); content with no cellId appends a new cell. A long run returns pending: use wait_for_result.",
  effect: 'consequential',
  runs: 'cells',
  runsOnce: true,
  standsFor: ['run-cell'],
  arguments: {
    notebookPath: path,
    ...writing,
    cellIds: optional(listOf(name), 'Several, in this order.'),
    edits: optional(
      listOf(z.strictObject(writing)),
      'Change or append several cells, all or none, then run them in this order.'
    ),
    all: optional(flag, 'Every code cell.'),
    fromCellId: optional(name, 'With all: start here.'),
    skipCellIds: optional(listOf(name), 'With all.'),
    save: optional(flag, 'Save the notebook if the run succeeds.'),
    timeout
  },
  alsoDoes: args => [
    ...new Set(
      writingsOf(args).map(({ cellId }) => (cellId ? 'edit_cell' : 'add_cell'))
    ),
    args.save && 'save_notebook'
  ],
  async handler({ notebookPath, save, ...args }, call, page) {
    assertOneMeaning(args);
    const writings = writingsOf(args);
    if (writings.length === 0) {
      const { cellId, cellIds, sourceHash } = args;
      const named = (cellId ? [cellId] : cellIds)?.map(id => ({
        cellId: id,
        sourceHash
      }));
      const notebook = await page.notebooks.readInTurn(notebookPath);
      return runCells(notebook, { ...args, named }, call, page, { save });
    }
    const { notebook, changes } = await page.editor.edit(
      notebookPath,
      writings.map(editOf),
      call
    );
    const given = new Set(writings.map(({ sourceHash }) => sourceHash));
    noteWritten(notebook.ids, changes, hash => given.has(hash));
    // Only the text that was written, and accepted, may run.
    const last = new Map(changes.map(({ id, after }) => [id, after]));
    const named = [...last].flatMap(([cellId, after]) =>
      after ? { cellId, sourceHash: hashText(sourceOf(after.cell)) } : []
    );
    return runCells(notebook, { named }, call, page, { save, written: true });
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
    return runCells(notebook, {}, call, page, restart ? { connect } : {});
  }
});

function writingsOf(args: IRunArguments): IWriting[] {
  return args.edits ?? (changesText(args) ? [args] : []);
}

function editOf(writing: IWriting): Edit {
  const { cellId, content, sourceHash, find, replace } = writing;
  return cellId
    ? { action: 'edit', cellId, content, sourceHash, find, replace }
    : { action: 'add', content };
}

function assertOneMeaning(args: IRunArguments): void {
  const { cellId, cellIds, all, edits, fromCellId, skipCellIds } = args;
  const one = cellId !== undefined || changesText(args);
  if ([one, cellIds, all, edits].filter(Boolean).length !== 1) {
    throw invalid(
      'Give exactly one of cellId, cellIds, edits and all. content goes alone, or with cellId.'
    );
  }
  if ((fromCellId ?? skipCellIds) !== undefined && !all) {
    throw invalid('fromCellId and skipCellIds go with all.');
  }
  if (edits?.some(edit => !changesText(edit))) {
    throw invalid('Each of edits needs content, or find with replace.');
  }
  for (const each of [args, ...(edits ?? [])]) {
    if (!each.cellId && (each.sourceHash ?? each.find) !== undefined) {
      throw invalid('sourceHash and find go with cellId.');
    }
  }
}

async function runCells(
  notebook: INotebook,
  selection: ISelection,
  call: ICall,
  page: IPage,
  options: IRunOptions
): Promise<Fields> {
  const {
    connect = (): Promise<WatchedKernel> => page.kernels.ensure(notebook),
    save,
    written = false
  } = options;
  const { cells, hiddenCellCount } = select(notebook, selection);
  const { ids } = notebook;
  const code = cells.filter(({ cell }) => cell.type === 'code');
  const others = cells
    .filter(({ cell }) => written && cell.type !== 'code')
    .map(({ cell }) => ({
      id: ids.shorten(cell.id),
      ...hashFields(ids, cell.id, cell.source)
    }));
  const fields = {
    hiddenCellCount,
    writtenOnly: others.length ? others : undefined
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
