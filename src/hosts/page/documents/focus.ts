import type { CodeEditor } from '@jupyterlab/codeeditor';
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Widget } from '@lumino/widgets';

import { plainLines } from '../../../engine/core/lineEnds';
import { mask, maskedSlice } from '../../../engine/core/secrets';
import { headAndTail } from '../../../engine/core/text';
import type { IFocus } from '../../../engine/ports/window';
import type { OpenDocuments } from './openDocuments';
import type { OpenNotebook } from './openNotebook';

const SELECTION_LENGTH = 2000;
const TEXT_OUTPUTS = '.jp-RenderedText, .jp-RenderedMarkdown, .jp-RenderedHTML';
const ERROR_OUTPUTS = '[data-mime-type="application/vnd.jupyter.stderr"]';

/** Where the user is in the widget in front, and what they have selected. */
export function focusIn(
  widget: Widget | null,
  open: OpenDocuments
): IFocus | undefined {
  const document = open.all.find(({ widgets }) =>
    [...widgets].some(each => each === widget)
  );
  if (!document) {
    return undefined;
  }
  const { path } = document.context;
  if (document.notebook) {
    return {
      path,
      isNotebook: true,
      ...inNotebook(document.notebook, widget as NotebookPanel)
    };
  }
  const { content } = widget as { content?: { editor?: CodeEditor.IEditor } };
  return {
    path,
    isNotebook: false,
    editor: content?.editor && inEditor(content.editor)
  };
}

function inNotebook(
  { cells }: OpenNotebook,
  { content }: NotebookPanel
): Partial<IFocus> {
  const editor = content.activeCell?.editor;
  const output = selectedOutput();
  const outputCell =
    cells[
      content.widgets.findIndex(cell =>
        cell.node.contains(output?.node ?? null)
      )
    ];
  return {
    cellId: cells[content.activeCellIndex]?.id,
    selectedCellIds: content.widgets.flatMap((cell, index) =>
      content.isSelectedOrActive(cell) ? cells[index].id : []
    ),
    editor: editor ? inEditor(editor) : undefined,
    output: output &&
      outputCell && {
        cellId: outputCell.id,
        text: shortened(mask(output.text)),
        isError: output.node.matches(ERROR_OUTPUTS)
      }
  };
}

function inEditor(editor: CodeEditor.IEditor): IFocus['editor'] {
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
