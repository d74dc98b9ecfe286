import { PathExt } from '@jupyterlab/coreutils';

import type { ICall } from '../call';
import type { IOpenRequest } from '../../hosts/page/bridge/opener';
import { ignore, invalid } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import { blankCell } from '../notebooks/cell';
import { Draft } from '../notebooks/draft';
import type { INotebook } from '../notebooks/notebook';
import { findCell } from '../notebooks/notebook';
import { assertMayRead } from '../guardrails/files';
import { kernelMetadata } from '../kernels/kernelSpecs';
import { described, name, newCells, optional, path } from './arguments';
import type { IPage } from './services';
import { defineTool } from './tool';
import { writtenCells } from '../results/writtenCells';

export const createNotebook = defineTool({
  name: 'create_notebook',
  title: 'Create a notebook',
  description:
    'Create and save a notebook, with all its cells in one call; then run_cell with all and save runs them. It opens in a background tab. Makes missing folders, and never overwrites.',
  effect: 'change',
  standsFor: ['create-notebook'],
  arguments: {
    name: described(path, 'A name or path; .ipynb is added.'),
    language: optional(name, "Default: the default kernel's."),
    kernel: optional(name, 'A kernel spec name, instead of language.'),
    cells: optional(newCells)
  },
  alsoDoes: ({ cells }) => [cells && 'add_cell'],
  async handler({ name, language, kernel, cells = [] }, call, page) {
    if (language !== undefined && kernel !== undefined) {
      throw invalid('Give either language or kernel, not both.');
    }
    if (PathExt.basename(name) === '') {
      throw invalid('name must end in a file name.');
    }
    const notebookPath = isNotebookPath(name) ? name : `${name}.ipynb`;
    call.entry.path = notebookPath;
    const spec = await page.kernels.specs.choose({ name: kernel, language });
    const ids = page.notebooks.idsOf(notebookPath);
    const draft = new Draft([]);
    cells.forEach(({ content, cellType = 'code' }, index) =>
      draft.insert(index, ids.fresh(), blankCell(cellType, content))
    );
    const { changes } = draft;
    if (call.policy.reviewEdits && changes.length) {
      await page.creator.assertPossible(notebookPath);
      await page.editor.ask(
        { kind: 'review', agent: call.agent, path: notebookPath, changes },
        call
      );
    }
    await page.creator.create(notebookPath, {
      type: 'notebook',
      format: 'json',
      content: {
        cells: draft.cells.map(cell => ({ ...cell.toJSON(), id: cell.id })),
        metadata: kernelMetadata(spec),
        nbformat: 4,
        nbformat_minor: 5
      }
    });
    page.editor.record(notebookPath, changes, call);
    if (!page.app.showsOneDocument) {
      const start = call.policy.execution === 'none' ? 'forbidden' : 'start';
      if (start === 'start') {
        await page.kernels.startAhead(notebookPath, spec.name);
      }
      await page.opener
        .open({ path: notebookPath, background: true, kernel: start })
        // The notebook exists and the tools can use it, shown or not.
        .catch(() => undefined);
    }
    return {
      notebookPath,
      ...writtenCells({ cells: draft.cells, ids }, changes, call.budget),
      saved: true
    };
  }
});

export const saveNotebook = defineTool({
  name: 'save_notebook',
  title: 'Save a notebook',
  description:
    'Save a notebook that is open in a tab, whose results say saved: false; a closed one is saved by each call. Never overwrites a newer file.',
  effect: 'change',
  standsFor: ['save-notebook'],
  opensDialogs: true,
  arguments: { notebookPath: path },
  async handler({ notebookPath }, _call, { ai, notebooks }) {
    await notebooks.save(notebookPath, () => ai.saveNotebook(notebookPath));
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
  opensDialogs: true,
  arguments: { path, cellId: optional(name) },
  target: args => args.path,
  async handler({ path, cellId }, call, page) {
    assertMayRead(path);
    if (!isNotebookPath(path) && cellId === undefined) {
      await page.storage.statDocument(path);
      await page.otherNames.assertFile(path);
      return page.opener.open({ path, kernel: 'start' });
    }
    const notebook = await page.notebooks.read(path);
    return page.opener.open({
      path,
      cellIndex:
        cellId === undefined ? undefined : findCell(notebook, cellId).index,
      kernel: await kernelOnOpening(notebook, call, page)
    });
  }
});

async function kernelOnOpening(
  notebook: INotebook,
  { policy }: ICall,
  { kernels }: IPage
): Promise<IOpenRequest['kernel']> {
  if (policy.execution === 'none') {
    return 'forbidden';
  }
  const spec = await kernels.specs
    .chooseFor(notebook)
    .catch(ignore('KERNEL_UNAVAILABLE'));
  const named = notebook.metadata('kernelspec') as
    { name?: string } | undefined;
  return spec && spec.name === named?.name ? 'start' : 'pick';
}
