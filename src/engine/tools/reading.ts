import * as z from 'zod/mini';

import { invalid } from '../core/errors';
import { findCell } from '../notebooks/notebook';
import { noteRead } from '../documents/readLedger';
import { count, flag, name, optional, path } from './arguments';
import { CellPresenter } from '../results/cellPresenter';
import { defineTool } from './tool';

export const readNotebook = defineTool({
  name: 'read_notebook',
  title: 'Read a notebook',
  description:
    'Read cells with their ids, hashes and output previews, unsaved edits included. The notebook need not be open. A large one gives an outline unless you pass start, search or asText; next is the start of the next page. Use asText to read a lot that you will not edit.',
  effect: 'read',
  standsFor: ['get-notebook-info', 'get-notebook-content'],
  arguments: {
    notebookPath: path,
    start: optional(count, 'Cell index, from 0.'),
    end: optional(count, 'Exclusive.'),
    search: optional(
      name,
      'Plain text in sources or outputs, or an execution label such as [12].'
    ),
    outputs: optional(
      z.union([z.enum(['none', 'preview', 'full']), flag]),
      'Default: preview.'
    ),
    asText: optional(
      flag,
      'One plain text with no ids or hashes: "@index" starts a cell, "=>" its output.'
    )
  },
  async handler({ notebookPath, outputs, ...range }, call, page) {
    if ((range.end ?? Infinity) < (range.start ?? 0)) {
      throw invalid('end comes before start.');
    }
    if (range.asText && range.search !== undefined) {
      throw invalid('asText does not go with search.');
    }
    const [notebook, { readCells }] = await Promise.all([
      page.notebooks.read(notebookPath),
      import('../results/notebookPages')
    ]);
    const detail =
      typeof outputs === 'string'
        ? outputs
        : outputs === false
          ? 'none'
          : 'preview';
    const presenter = await CellPresenter.of(notebook, page);
    // The offsets that this gives must hold in read_cell.
    presenter.sendsImages = call.takesImages;
    return readCells(notebook, presenter, {
      ...range,
      detail,
      budget: call.budget
    });
  }
});

export const readCell = defineTool({
  name: 'read_cell',
  title: 'Read a cell',
  description:
    'Read one cell with its full output. A long one gives nextOffset.',
  effect: 'read',
  standsFor: ['get-cell-info'],
  arguments: {
    notebookPath: path,
    cellId: name,
    offset: optional(count, 'A nextOffset.')
  },
  async handler({ notebookPath, cellId, offset }, call, page) {
    const [notebook, { cellPage }] = await Promise.all([
      page.notebooks.read(notebookPath),
      import('../results/cellPages')
    ]);
    const presenter = await CellPresenter.of(notebook, page);
    const found = findCell(notebook, cellId);
    presenter.sendsImages = call.takesImages;
    if (!offset) {
      call.figures = () => presenter.figures(found.cell.outputs, found.cell.id);
    }
    const result = cellPage(found, presenter, offset, call.budget);
    noteRead(notebook.ids, [result.cell]);
    return result;
  }
});
