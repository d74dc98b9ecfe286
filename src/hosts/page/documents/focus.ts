import type { CodeEditor } from '@jupyterlab/codeeditor';
import type { Widget } from '@lumino/widgets';

import type { Fields } from '../../../engine/core/errors';
import { plainLines } from '../../../engine/core/lineEnds';
import { isNotebookPath } from '../../../engine/core/paths';
import { mask, maskedSlice } from '../../../engine/core/secrets';
import { headAndTail } from '../../../engine/core/text';
import { accessOf, visibleCells } from '../../../engine/notebooks/notebook';
import type { Notebooks } from '../../../engine/notebooks/notebooks';
import type { OpenDocuments } from './openDocuments';
import type { OpenNotebook } from './openNotebook';

const SELECTION_LENGTH = 2000;
const TEXT_OUTPUTS = '.jp-RenderedText, .jp-RenderedMarkdown, .jp-RenderedHTML';
const ERROR_OUTPUTS = '[data-mime-type="application/vnd.jupyter.stderr"]';

/** Where the user is, and what they have selected. */
export class Focus {
  constructor(
    private _current: () => Widget | null,
    private _open: OpenDocuments,
    private _notebooks: Notebooks
  ) {}

  describe(): { currentEditor?: Fields; outputSelection?: Fields } {
    const widget = this._current();
    const document = this._open.all.find(({ widgets }) =>
      [...widgets].some(each => each === widget)
    );
    if (!document) {
      return {};
    }
    const { path, isReady } = document.context;
    if (document.kind === 'notebook' && isReady) {
      return inNotebook(this._notebooks.of(document), widget!);
    }
    const { content } = widget as { content?: { editor?: CodeEditor.IEditor } };
    // A notebook's raw text would show its hidden cells.
    const editor = isNotebookPath(path) ? undefined : content?.editor;
    return { currentEditor: { path, ...(editor && inEditor(editor)) } };
  }
}

function inNotebook(
  notebook: OpenNotebook,
  widget: Widget
): { currentEditor: Fields; outputSelection?: Fields } {
  const { path, cells, ids } = notebook;
  const { content } = widget as NonNullable<OpenNotebook['panel']>;
  const idAt = (index: number): string | undefined =>
    cells[index] && accessOf(notebook, cells[index]) !== 'none'
      ? ids.shorten(cells[index].id)
      : undefined;
  const cellId = idAt(content.activeCellIndex);
  const editor = cellId ? content.activeCell?.editor : undefined;
  const selected = content.widgets.flatMap((cell, index) =>
    content.isSelectedOrActive(cell) ? (idAt(index) ?? []) : []
  );
  const output = selectedOutput();
  const outputIndex = content.widgets.findIndex(cell =>
    cell.node.contains(output?.node ?? null)
  );
  // A traceback or a warning can quote a hidden cell.
  const mayQuote =
    output?.node.matches(ERROR_OUTPUTS) &&
    visibleCells(notebook).length < cells.length;
  const outputCellId = mayQuote ? undefined : idAt(outputIndex);
  return {
    currentEditor: {
      path,
      cellId,
      selectedCellIds: selected.length ? selected : undefined,
      ...(editor && inEditor(editor))
    },
    outputSelection:
      output && outputCellId
        ? { path, cellId: outputCellId, text: shortened(mask(output.text)) }
        : undefined
  };
}

function inEditor(editor: CodeEditor.IEditor): Fields {
  const { line, column } = editor.getCursorPosition();
  const { start, end } = editor.getSelection();
  const [from, to] = [start, end]
    .map(position => editor.getOffsetAt(position))
    .sort((a, b) => a - b);
  const shown = plainLines(editor.model.sharedModel.getSource());
  const text = maskedSlice(shown, from, to);
  return {
    cursor: { line: line + 1, column: column + 1 },
    selection: shortened(text) || undefined
  };
}

/** The selected text, if it lies wholly inside one text output. */
function selectedOutput(): { node: Element; text: string } | undefined {
  const selection = window.getSelection();
  if (!selection || selection.isCollapsed || selection.rangeCount !== 1) {
    return undefined;
  }
  const around = selection.getRangeAt(0).commonAncestorContainer;
  const element = around instanceof Element ? around : around.parentElement;
  const node = element?.closest('.jp-OutputArea-output');
  return node?.matches(TEXT_OUTPUTS)
    ? { node, text: selection.toString() }
    : undefined;
}

function shortened(text: string): string {
  return headAndTail(text, SELECTION_LENGTH, () => 'read_cell or read_file');
}
