import type { YCodeCell, YNotebook } from '@jupyter/ydoc';
import type { CodeCell, ICodeCellModel } from '@jupyterlab/cells';
import type { DocumentRegistry } from '@jupyterlab/docregistry';
import type { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';
import type { KernelMessage } from '@jupyterlab/services';

import type {
  IExecution,
  INotebookUpdate
} from '../../../engine/ports/documents';
import { matchEditor } from '../../model/matchEditor';
import { TrackedNotebook } from '../../model/trackedNotebook';

const drawsNothing = ({ header }: KernelMessage.IIOPubMessage): boolean =>
  header.msg_type === 'status';

export type NotebookContext = DocumentRegistry.IContext<INotebookModel>;

/** A notebook whose model is in this page, with its views. */
export class OpenNotebook extends TrackedNotebook {
  constructor(
    readonly context: NotebookContext,
    private _panels: () => NotebookPanel[]
  ) {
    super(context.model.sharedModel as YNotebook);
  }

  /** A view of it, if it has one. */
  get panel(): NotebookPanel | undefined {
    return this._panels().at(0);
  }

  indexOf(cellId: string): number {
    return this.cells.findIndex(({ id }) => id === cellId);
  }

  /** The output area of the cell at `index`, if it is a code cell on show. */
  outputAreaAt(index: number): CodeCell['outputArea'] | undefined {
    return (this.panel?.content.widgets[index] as CodeCell | undefined)
      ?.outputArea;
  }

  /** The id of the active cell, if `element` is inside it. */
  activeCellAround(element: Element): string | undefined {
    const view = this._panels().find(({ content }) =>
      content.activeCell?.node.contains(element)
    );
    return view && this.cells[view.content.activeCellIndex].id;
  }

  override apply(update: INotebookUpdate): void {
    const updated = new Set(
      update.operations.flatMap(e => (e.type === 'update' ? e.id : []))
    );
    this.cells.forEach(({ id, shared }, index) => {
      if (updated.has(id)) {
        matchEditor(
          shared as YCodeCell,
          this.panel?.content.widgets[index]?.editor
        );
      }
    });
    const restores = this._panels().map(panel => this._keepPlace(panel));
    super.apply(update);
    restores.forEach(restore => restore());
    for (const operation of update.operations) {
      if (
        operation.type === 'setOutputs' &&
        this.userRuns.yieldsTo(operation.id, operation.execution)
      ) {
        this._stopDrawing(operation.index, operation.execution);
        this.setExecution(operation.index, operation.execution);
      }
    }
  }

  setExecution(index: number, execution: IExecution): void {
    const model = this.context.model.cells.get(index) as ICodeCellModel;
    model.clearExecution();
    model.trusted = execution.trusted;
    model.setMetadata('trusted', execution.trusted);
    model.outputs.fromJSON([...execution.outputs]);
    model.executionCount = execution.executionCount;
    model.executionState = execution.isRunning ? 'running' : 'idle';
  }

  /** The engine has taken over this request. What the page hears of it late would be doubled. */
  private _stopDrawing(index: number, execution: IExecution): void {
    const future = this.outputAreaAt(index)?.future;
    if (
      !future ||
      future.isDisposed ||
      future.msg.header.msg_id !== execution.messageId
    ) {
      return;
    }
    if (execution.isRunning) {
      // Its `input()` still works.
      future.registerMessageHook(drawsNothing);
    } else {
      future.dispose();
    }
  }

  /** Returns a function that puts the user back in the cell they are in now. */
  private _keepPlace({ content }: NotebookPanel): () => void {
    const { activeCellIndex: formerIndex, mode } = content;
    const id = this.cells[formerIndex]?.id;
    const editor = content.activeCell?.editor;
    const focused = editor?.hasFocus();
    return () => {
      const index = this.indexOf(id);
      if (index < 0 && mode === 'edit') {
        // The user's next keystroke must not land in another cell's text.
        content.mode = 'command';
      }
      content.activeCellIndex = index < 0 ? formerIndex : index;
      if (focused && editor === content.activeCell?.editor) {
        editor?.focus();
      }
    };
  }
}
