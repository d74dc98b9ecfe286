import * as z from 'zod/mini';

import type { Edit } from '../notebooks/edits';
import { notebookHash } from '../notebooks/notebook';
import {
  cellType,
  listOf,
  name,
  newCells,
  optional,
  path,
  place,
  text,
  textChange,
  zodArguments
} from './arguments';
import { defineTool } from './tool';
import { writtenCells } from '../results/writtenCells';

const addition = {
  content: optional(text),
  cellType: optional(cellType, 'Default: code.'),
  cells: optional(newCells, 'Several cells, instead of content.'),
  ...place
};

const alteration = {
  cellId: name,
  ...textChange,
  cellType: optional(cellType),
  tags: optional(z.array(text), 'Replaces all its tags.'),
  ...place
};

export const addCell = defineTool({
  name: 'add_cell',
  title: 'Add cells',
  description:
    'Add one or more cells without running them: below referenceCellId, or else at the end. To add and run in one call, use run_cell with content or edits.',
  effect: 'change',
  standsFor: ['add-cell'],
  arguments: { notebookPath: path, ...addition },
  async handler({ notebookPath, ...args }, call, { editor }) {
    const edited = await editor.edit(
      notebookPath,
      [{ action: 'add', ...args }],
      call
    );
    return {
      ...writtenCells(edited, call.budget),
      saved: edited.saved
    };
  }
});

export const editCell = defineTool({
  name: 'edit_cell',
  title: 'Edit a cell',
  description:
    "Change a cell's text (find + replace, or content + sourceHash), type, tags or place, without running it. To change and run in one call, use run_cell. For many cells, execute_command has edit-notebook.",
  effect: 'consequential',
  standsFor: ['set-cell-content'],
  arguments: { notebookPath: path, ...alteration },
  async handler({ notebookPath, ...args }, call, { editor }) {
    const edited = await editor.edit(
      notebookPath,
      [{ action: 'edit', ...args }],
      call
    );
    const [cell] = writtenCells(edited, call.budget).cells;
    return { cell, saved: edited.saved };
  }
});

export const deleteCell = defineTool({
  name: 'delete_cell',
  title: 'Delete a cell',
  description:
    'Delete a cell and its outputs, unless its text has changed since you saw it.',
  effect: 'consequential',
  standsFor: ['delete-cell'],
  arguments: { notebookPath: path, cellId: name, sourceHash: name },
  async handler({ notebookPath, ...args }, call, { editor }) {
    const { saved } = await editor.edit(
      notebookPath,
      [{ action: 'delete', ...args }],
      call
    );
    return { saved };
  }
});

const ACTIONS = {
  add: { tool: 'add_cell', arguments: zodArguments(addition) },
  edit: { tool: 'edit_cell', arguments: zodArguments(alteration) },
  delete: {
    tool: 'delete_cell',
    arguments: zodArguments({ cellId: name, sourceHash: optional(name) })
  },
  clear_outputs: {
    tool: 'edit_cell',
    arguments: zodArguments({ cellId: optional(name) })
  }
};

export const editNotebook = defineTool({
  name: 'edit_notebook',
  title: 'Edit many cells',
  description:
    'Make many edits in order, all or none. Each has an action and the arguments of add_cell, edit_cell or delete_cell; clear_outputs takes a cellId, or none for all cells.',
  effect: 'consequential',
  optional: true,
  arguments: {
    notebookPath: path,
    edits: listOf(
      z.strictObject({
        action: z.enum(['add', 'edit', 'delete', 'clear_outputs']),
        ...addition,
        ...alteration,
        cellId: optional(name)
      })
    ),
    notebookHash: optional(
      name,
      "From read_notebook; stands in for each cell's sourceHash."
    )
  },
  alsoDoes: ({ edits = [] }) => [
    ...new Set(edits.map(({ action }) => ACTIONS[action].tool))
  ],
  async handler(args, call, { editor }) {
    const edits = args.edits.map(({ action, ...rest }) => {
      const given = Object.entries(rest).filter(
        ([, value]) => value !== undefined
      );
      return {
        action,
        ...ACTIONS[action].arguments.parse(Object.fromEntries(given))
      } as Edit;
    });
    const edited = await editor.edit(args.notebookPath, edits, call, {
      notebookHash: args.notebookHash
    });
    return {
      ...writtenCells(edited, call.budget),
      // A hash stands for text that the agent has seen, so only one begets another.
      notebookHash: args.notebookHash && notebookHash(edited.notebook),
      saved: edited.saved
    };
  }
});
