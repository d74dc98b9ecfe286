import * as z from 'zod/mini';

import { invalid } from '../core/errors';
import type { ITextChange } from '../core/textChange';
import { changesText } from '../core/textChange';
import type { Edit } from '../notebooks/edits';
import { flag, listOf, name, optional, path, text, timeout } from './arguments';
import type { ISelection } from '../runs/cellSelection';
import { defineTool } from './tool';
import { writtenSources } from '../results/writtenCells';

/** A cell to write before it runs; one with no id is appended. */
interface IWriting extends ITextChange {
  cellId?: string;
}

interface IRunArguments extends IWriting, ISelection {
  all?: boolean;
  edits?: IWriting[];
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
      'Change or append several cells first, all or none. They run in this order, unless cellIds or all says what runs.'
    ),
    all: optional(flag, 'Every code cell.'),
    fromCellId: optional(name, 'With all: start here.'),
    skipCellIds: optional(listOf(name), 'With all.'),
    save: optional(
      flag,
      'Save even where runs say saved: false. Seldom needed.'
    ),
    timeout
  },
  alsoDoes: args => [
    ...new Set(
      writingsOf(args).map(({ cellId }) => (cellId ? 'edit_cell' : 'add_cell'))
    ),
    args.save && 'save_notebook'
  ],
  async handler(
    { notebookPath, save, ...args },
    call,
    { cellRunner, editor, notebooks }
  ) {
    assertOneMeaning(args);
    const writings = writingsOf(args);
    const { cellId, sourceHash } = args;
    if (writings.length === 0) {
      const selection = cellId ? { cellIds: [cellId], sourceHash } : args;
      const notebook = await notebooks.readInTurn(notebookPath);
      return cellRunner.run(notebook, selection, call, { save });
    }
    const picks = args.all || args.cellIds;
    const { notebook, changes } = await editor.edit(
      notebookPath,
      writings.map(editOf),
      call,
      {
        runs: true,
        // A run that cannot begin must leave nothing written.
        check: live => picks && cellRunner.assertSelectable(live, args, call)
      }
    );
    // `notebook` is as the edit left it, so only the text that was accepted runs.
    const written = new Set(writtenSources(changes).keys());
    const selection = picks ? args : { cellIds: [...written] };
    return cellRunner.run(notebook, selection, call, { save, written });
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
  async handler({ notebookPath, restart }, call, { cellRunner, notebooks }) {
    const notebook = await notebooks.readInTurn(notebookPath);
    return cellRunner.run(notebook, {}, call, { restart });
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
  const ways = [one, cellIds, all].filter(Boolean).length;
  if (ways > 1 || (edits ? one : ways === 0)) {
    throw invalid(
      'Give one of cellId, cellIds and all. content goes alone or with cellId, and edits alone or with cellIds or all.'
    );
  }
  if ((fromCellId ?? skipCellIds) !== undefined && !all) {
    throw invalid('fromCellId and skipCellIds go with all.');
  }
  const empty = edits?.findIndex(edit => !changesText(edit)) ?? -1;
  if (empty >= 0) {
    throw invalid(
      `edits[${empty}] needs content, or find with replace. To run unchanged cells too, add cellIds or all.`
    );
  }
  for (const each of [args, ...(edits ?? [])]) {
    if (!each.cellId && (each.sourceHash ?? each.find) !== undefined) {
      throw invalid('sourceHash and find go with cellId.');
    }
  }
}
