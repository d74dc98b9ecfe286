import type { ISharedCell, YCodeCell, YNotebook } from '@jupyter/ydoc';
import type { CodeCell, ICodeCellModel } from '@jupyterlab/cells';
import type { DocumentRegistry } from '@jupyterlab/docregistry';
import type * as nbformat from '@jupyterlab/nbformat';
import type { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';
import { JSONExt } from '@lumino/coreutils';

import type { IChange } from '../../../engine/activity/change';
import { sourceOf } from '../../../engine/activity/change';
import { plainLines } from '../../../engine/core/lineEnds';
import { smallestSplice } from '../../../engine/core/text';
import { withMetadata } from '../../../engine/notebooks/cell';
import type { CellIds } from '../../../engine/notebooks/cellIds';
import { matchEditor } from '../../model/matchEditor';
import { ModelCell } from '../../model/modelCell';
import type { IExecution, INotebook } from '../../../engine/notebooks/notebook';
import { assertFileWritable } from '../../../engine/storage/storage';
import { storesIds } from '../../../engine/notebooks/storedNotebook';

export type NotebookContext = DocumentRegistry.IContext<INotebookModel>;

const UUID_LENGTH = 36;

/** A notebook whose model is in this page, unsaved edits included. */
export class OpenNotebook implements INotebook {
  constructor(
    readonly context: NotebookContext,
    readonly ids: CellIds,
    private _panels: () => NotebookPanel[]
  ) {
    const { cells, nbformat_minor } = this._shared;
    const adopted = ids.adopt(
      cells.map(cell => ({
        nativeId: cell.id,
        source: plainLines(cell.getSource())
      })),
      this._version,
      storesIds(nbformat_minor)
    );
    cells.forEach((cell, index) => this._name(cell, adopted[index]));
    this._shared.changed.connect((_, { cellsChange }) => {
      if (cellsChange) {
        this._cells = undefined;
      }
    });
    context.saveState.connect((_, state) => {
      if (state === 'completed') {
        ids.remember(this.cells, this._version);
      }
    });
  }

  get path(): string {
    return this.context.path;
  }

  /** A view of it, if it has one. */
  get panel(): NotebookPanel | undefined {
    return this._panels().at(0);
  }

  get cells(): readonly ModelCell[] {
    const shared = this._shared.cells;
    // Listeners that run before ours can ask while the list is out of date.
    if (this._cells?.length !== shared.length) {
      this._cells = this._listCells(shared);
    }
    return this._cells;
  }

  get placeholderId(): string | undefined {
    const [only, second] = this._shared.cells;
    const blank =
      only?.id.length === UUID_LENGTH &&
      !second &&
      only.getSource() === '' &&
      Object.keys(only.getMetadata()).join() === 'trusted' &&
      this.cells[0].outputs.length === 0;
    return blank ? this.cells[0].id : undefined;
  }

  metadata(key: string): unknown {
    return this._shared.getMetadata(key);
  }

  setMetadata(key: string, value: unknown): void {
    this.context.model.setMetadata(key, value);
  }

  /** The output area of the cell at `index`, if it is a code cell on show. */
  outputAreaAt(index: number): CodeCell['outputArea'] | undefined {
    return (this.panel?.content.widgets[index] as CodeCell | undefined)
      ?.outputArea;
  }

  /** Our id for the cell with this id in the model. */
  idOf(nativeId: string): string | undefined {
    return this.cells.find(cell => cell.shared.id === nativeId)?.id;
  }

  /** The id of the active cell, if `element` is inside it. */
  activeCellAround(element: Element): string | undefined {
    const view = this._panels().find(({ content }) =>
      content.activeCell?.node.contains(element)
    );
    return view && this.cells[view.content.activeCellIndex].id;
  }

  apply(changes: readonly IChange[]): void {
    assertFileWritable(this.context.contentsModel);
    const updated = new Set(
      changes.filter(canUpdateInPlace).map(({ id }) => id)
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
    // The model's own list is brought up to date only after the transaction.
    const cells = [...this._shared.cells] as ISharedCell[];
    const { undoManager } = this._shared;
    undoManager.stopCapturing();
    this._shared.transact(() =>
      changes.forEach(change => this._applyOne(cells, change))
    );
    undoManager.stopCapturing();
    this._afterTransaction.splice(0).forEach(finish => finish());
    restores.forEach(restore => restore());
  }

  setExecution(index: number, execution: IExecution): void {
    const model = this.context.model.cells.get(index) as ICodeCellModel;
    model.clearExecution();
    model.trusted = execution.trusted;
    model.setMetadata('trusted', execution.trusted);
    model.outputs.fromJSON([...execution.outputs]);
    model.executionCount = execution.executionCount;
  }

  private _applyOne(cells: ISharedCell[], change: IChange): void {
    const { id, before, after } = change;
    if (before && after && canUpdateInPlace(change)) {
      return this._update(cells[before.index], before.cell, after.cell);
    }
    if (before) {
      this._shared.deleteCell(before.index);
      cells.splice(before.index, 1);
    }
    if (after) {
      const json: nbformat.ICell = { ...after.cell, id: after.cell.id ?? id };
      // Like JupyterLab's own new cells: with no output there is nothing to distrust.
      const harmless = json.cell_type === 'code' && isEmpty(json.outputs);
      const cell = this._shared.insertCell(
        after.index,
        harmless ? withMetadata(json, 'trusted', true) : json
      ) as ISharedCell;
      this._name(cell, id);
      cells.splice(after.index, 0, cell);
    }
  }

  private _update(
    cell: ISharedCell,
    before: nbformat.ICell,
    after: nbformat.ICell
  ): void {
    // Each cell has an undo history of its own, which gets the step too.
    const history = (cell as YCodeCell).undoManager;
    if (history && history !== this._shared.undoManager) {
      history.stopCapturing();
      history.addTrackedOrigin(this._shared);
      this._afterTransaction.push(() => {
        history.removeTrackedOrigin(this._shared);
        history.stopCapturing();
      });
    }
    if (cell.getSource() !== sourceOf(after)) {
      cell.updateSource(...smallestSplice(cell.getSource(), sourceOf(after)));
    }
    const tags = after.metadata.tags;
    if (tags) {
      cell.setMetadata('tags', tags);
    } else {
      cell.deleteMetadata('tags');
    }
    if (after.outputs !== before.outputs && isEmpty(after.outputs)) {
      (cell as YCodeCell).setOutputs([]);
      (cell as YCodeCell).execution_count =
        after.execution_count as nbformat.ExecutionCount;
    }
  }

  /** Returns a function that puts the user back in the cell they are in now. */
  private _keepPlace({ content }: NotebookPanel): () => void {
    const { activeCellIndex: formerIndex, mode } = content;
    const id = this.cells[formerIndex]?.id;
    const editor = content.activeCell?.editor;
    const focused = editor?.hasFocus();
    return () => {
      const index = this.cells.findIndex(cell => cell.id === id);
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

  private _listCells(shared: readonly ISharedCell[]): ModelCell[] {
    const used = new Set(shared.map(cell => this._views.get(cell)?.id));
    return shared.map(cell => {
      const known = this._views.get(cell);
      if (known) {
        return known;
      }
      // Moving a cell clones it, and the clone has the same id in the model.
      const wanted = this._idsByNative.get(cell.id) ?? cell.id;
      const id = used.has(wanted) ? this.ids.fresh() : wanted;
      used.add(id);
      return this._name(cell, this.ids.register(id));
    });
  }

  private _name(cell: ISharedCell, id: string): ModelCell {
    const view = new ModelCell(id, cell);
    this._views.set(cell, view);
    if (!this._idsByNative.has(cell.id)) {
      this._idsByNative.set(cell.id, id);
    }
    return view;
  }

  private get _shared(): YNotebook {
    return this.context.model.sharedModel as YNotebook;
  }

  private get _version(): string {
    return this.context.contentsModel?.last_modified ?? '';
  }

  private _afterTransaction: (() => void)[] = [];
  private _cells?: ModelCell[];
  private _idsByNative = new Map<string, string>();
  private _views = new WeakMap<ISharedCell, ModelCell>();
}

function isEmpty(outputs: unknown): boolean {
  return Array.isArray(outputs) && outputs.length === 0;
}

/**
 * Other outputs need a new cell, as trust is read when a cell is made. So does
 * clearing untrusted ones, which an undo could bring back into a trusted cell.
 */
function canUpdateInPlace({ before, after }: IChange): boolean {
  const [old, next] = [before?.cell.outputs, after?.cell.outputs];
  const clearsTrusted = isEmpty(next) && before?.cell.metadata.trusted === true;
  return (
    before?.index === after?.index &&
    before?.cell.cell_type === after?.cell.cell_type &&
    (old === next || clearsTrusted || JSONExt.deepEqual(old ?? [], next ?? []))
  );
}
