import * as z from 'zod/mini';

import { invalid } from '../core/errors';
import { count, flag, name, optional, path } from './arguments';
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
  handler({ notebookPath, outputs, ...range }, call, { reader }) {
    if ((range.end ?? Infinity) < (range.start ?? 0)) {
      throw invalid('end comes before start.');
    }
    if (range.asText && range.search !== undefined) {
      throw invalid('asText does not go with search.');
    }
    const detail =
      typeof outputs === 'string'
        ? outputs
        : outputs === false
          ? 'none'
          : 'preview';
    return reader.notebook(notebookPath, { ...range, detail }, call);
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
  handler: ({ notebookPath, cellId, offset }, call, { reader }) =>
    reader.cell(notebookPath, cellId, offset, call)
});
