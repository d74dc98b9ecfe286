import { PathExt } from '@jupyterlab/coreutils';

import { invalid } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import { kernelMetadata } from '../kernels/kernelSpecs';
import { writtenCells } from '../results/writtenCells';
import { described, name, newCells, optional, path } from './arguments';
import { defineTool } from './tool';

export const createNotebook = defineTool({
  name: 'create_notebook',
  title: 'Create a notebook',
  description:
    'Create and save a notebook, with all its cells in one call; then run_cell with all runs them. It opens in a background tab. Makes missing folders, and never overwrites.',
  effect: 'change',
  standsFor: ['create-notebook'],
  arguments: {
    name: described(path, 'A name or path; .ipynb is added.'),
    language: optional(name, "Default: the default kernel's."),
    kernel: optional(name, 'A kernel spec name, instead of language.'),
    cells: optional(newCells)
  },
  alsoDoes: ({ cells }) => [cells && 'add_cell'],
  async handler(
    { name, language, kernel, cells = [] },
    call,
    { editor, kernels, opener }
  ) {
    if (language !== undefined && kernel !== undefined) {
      throw invalid('Give either language or kernel, not both.');
    }
    if (PathExt.basename(name) === '') {
      throw invalid('name must end in a file name.');
    }
    const notebookPath = isNotebookPath(name) ? name : `${name}.ipynb`;
    call.log({ path: notebookPath });
    const spec = await kernels.specs.choose({ name: kernel, language });
    const metadata = kernelMetadata(spec);
    const created = await editor.create(notebookPath, cells, metadata, call);
    // The notebook exists and the tools can use it, shown or not.
    await opener
      .openInBackground(notebookPath, spec.name, call)
      .catch(() => undefined);
    return { notebookPath, ...writtenCells(created, call.budget), saved: true };
  }
});

export const saveNotebook = defineTool({
  name: 'save_notebook',
  title: 'Save a notebook',
  description:
    "Save a notebook after a result said saved: false, with the user's unsaved edits. Edits and runs save by themselves. Never overwrites a newer file.",
  effect: 'change',
  standsFor: ['save-notebook'],
  arguments: { notebookPath: path },
  async handler({ notebookPath }, call, { notebooks }) {
    await notebooks.save(notebookPath, call);
    return { saved: true };
  }
});

export const openDocument = defineTool({
  name: 'open_document',
  title: 'Show a document',
  description:
    "Bring a notebook or file to the front for the user; no other tool needs this. With cellId it scrolls there and gives a CSS selector of the cell's output, for a screenshot.",
  effect: 'change',
  standsFor: ['open-file'],
  arguments: { path, cellId: optional(name) },
  handler: ({ path, cellId }, call, { opener }) =>
    opener.open(path, cellId, call)
});
