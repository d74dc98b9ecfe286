import type { ISharedCell, YCodeCell } from '@jupyter/ydoc';
import { YNotebook } from '@jupyter/ydoc';
import type * as nbformat from '@jupyterlab/nbformat';
import { UUID } from '@lumino/coreutils';

import { ToolError } from '../../engine/core/errors';
import { idSnapshot } from '../../engine/documents/cellIds';
import type { Access } from '../../engine/guardrails/access';
import { ACCESS_KEY, accessIn } from '../../engine/guardrails/access';
import { sendCode } from '../../engine/kernels/sendCode';
import type { ISent } from '../../engine/kernels/sent';
import type {
  IShownCells,
  WatchedKernel
} from '../../engine/kernels/watchedKernel';
import { storesIds } from '../../engine/notebooks/storedNotebook';
import type {
  IDocuments,
  INotebookContent,
  INotebookFileUpdate,
  INotebookUpdate,
  IOpenDocument
} from '../../engine/ports/documents';
import { assertFileWritable } from '../../engine/storage/files';
import { TrackedNotebook } from '../model/trackedNotebook';
import type { IDocumentPlace } from './document';
import { MemoryDocument } from './document';

/** A notebook that is open in a `MemoryWindow`, in the same shared model as in JupyterLab. */
export class MemoryNotebook extends MemoryDocument implements IShownCells {
  constructor(path: string, place: IDocumentPlace) {
    super(path, place);
    const shared = new YNotebook();
    // It would keep a timer running.
    shared.awareness.destroy();
    shared.fromJSON(loaded(super.text));
    this.model = new TrackedNotebook(shared);
    shared.ydoc.on('update', () => (this.edited = true));
    this.model.userRuns.changed.connect(() => this._announce());
  }

  readonly model: TrackedNotebook;
  kernel?: WatchedKernel;
  /** The id of the cell that the user is typing in. */
  typingIn?: string;

  override get text(): string {
    const json = this.model.shared.toJSON();
    const withoutId = (cell: nbformat.ICell): nbformat.ICell => ({
      ...cell,
      id: undefined
    });
    return JSON.stringify(
      this.model.storesIds
        ? json
        : { ...json, cells: json.cells.map(withoutId) }
    );
  }

  override set text(text: string) {
    this.model.shared.fromJSON(loaded(text));
  }

  get sources(): string[] {
    return this.model.cells.map(cell => cell.source);
  }

  cell(index: number): YCodeCell {
    return this.model.cells[index].shared as YCodeCell;
  }

  /** The user types at the end of a cell, and stays there. */
  type(index: number, text: string): void {
    this.edit(index, this.cell(index).getSource() + text);
    this.typingIn = this.model.cells[index].id;
  }

  /** The user rewrites a cell, and leaves it. */
  edit(index: number, source: string): void {
    this.cell(index).setSource(source);
    this.typingIn = undefined;
    this._announce();
  }

  insert(index: number, cell: string | Partial<nbformat.ICell>): void {
    const json = typeof cell === 'string' ? { source: cell } : cell;
    this.model.shared.insertCell(index, { cell_type: 'code', ...json });
    this._announce();
  }

  /** Gives the cell as the clipboard would hold it. */
  cut(index: number): Partial<nbformat.ICell> {
    const json = this.cell(index).toJSON();
    this.model.shared.deleteCell(index);
    this._announce();
    return { ...json, id: undefined };
  }

  /** With no `index`, of the notebook. Unlike the user's command, it does not save. */
  setAccess(access: Access, index?: number): void {
    const holder = index === undefined ? this.model.shared : this.cell(index);
    if (access === 'write') {
      holder.deleteMetadata(ACCESS_KEY);
    } else {
      holder.setMetadata(ACCESS_KEY, { access });
    }
  }

  /** The user runs a cell. */
  async run(index: number): Promise<void> {
    const { id, source } = this.model.cells[index];
    await this.send(id, source, true)?.outcome.catch(() => undefined);
  }

  override describe(): IOpenDocument {
    return {
      ...super.describe(),
      kind: 'notebook',
      levels: this.model.levels.all
    };
  }

  /** As the page saves for agents. `isOn`: the user's autosave setting. */
  async autosave(isOn: boolean): ReturnType<IDocuments['autosave']> {
    const { storage } = this.place;
    if (!isOn && this.model.stored.hasUsersEdits) {
      return 'usersEdits';
    }
    await storage.before({ type: 'save', path: this.path, byWindow: true });
    if (this.isStale || this.isClosed) {
      return 'otherFile';
    }
    this.save('agent');
    return 'saved';
  }

  override save(by?: IOpenDocument['savedBy']): void {
    super.save(by);
    const { model, path } = this;
    if (model.isNamed && !model.storesIds) {
      const ids = idSnapshot(model.cells, this.describe().modified ?? '');
      this.place.notify({ type: 'saved', path, ids });
    }
  }

  override close(): void {
    super.close();
    this.kernel?.connection.dispose();
    this._announce();
  }

  use(kernel: WatchedKernel): void {
    this.kernel?.connection.dispose();
    this.kernel = kernel;
    this.model.userRuns.follow(kernel);
  }

  update(update: INotebookUpdate): boolean {
    if (!this.model.fits(update)) {
      return false;
    }
    assertFileWritable(this.place.storage.stat(this.path) ?? null);
    this._apply(update);
    return true;
  }

  followNotebook(update: INotebookFileUpdate): boolean {
    return (
      this.model.fits(update) &&
      this.follow(update, () => {
        this._apply(update);
        this.model.finishFollowing(update);
      })
    );
  }

  idOf(nativeCellId: string): string | undefined {
    return this.model.idOf(nativeCellId);
  }

  send(cellId: string, code: string, byUser = false): ISent | undefined {
    const cell = this.model.cell(cellId);
    const isWritable = accessIn(cell?.metadata(ACCESS_KEY)) === 'write';
    if (cell?.source !== code || !(isWritable || byUser) || !this.kernel) {
      return undefined;
    }
    const { shared } = cell;
    const show = (outputs: nbformat.IOutput[]): void => {
      if (!shared.isDisposed && this._drawing.get(cellId) === sent) {
        setOutputs(shared, outputs, sent.executionCount ?? null);
      }
    };
    const mayFail = (
      shared.getMetadata('tags') as string[] | undefined
    )?.includes('raises-exception');
    const sent = sendCode(
      this.kernel.connection,
      { code, cellId: shared.id, mayFail },
      show
    );
    this._drawing.set(cellId, sent);
    this.kernel.connection.registerMessageHook(sent.messageId ?? '', msg => {
      if (msg.header.msg_type === 'stream') {
        setTimeout(() => show(sent.outputs()));
      }
      return true;
    });
    sent.outcome = sent.outcome.then(outcome => {
      if (shared.isDisposed) {
        throw new ToolError(
          'ABORTED',
          'The user deleted or moved the cell during the run.'
        );
      }
      if (outcome.status !== 'aborted') {
        show(sent.outputs());
      }
      return outcome;
    });
    return sent;
  }

  protected override get stored(): INotebookContent {
    return this.model.stored.content;
  }

  protected override set stored(content: INotebookContent) {
    this.model.stored.content = content;
  }

  protected override get hasUnsavedWork(): boolean {
    return this.model.stored.hasUnsavedWork;
  }

  protected override now(): INotebookContent {
    return this.model.stored.now();
  }

  private _apply(update: INotebookUpdate): void {
    this.model.stored.notUsers(() => {
      this.model.apply(update);
      for (const operation of update.operations) {
        if (
          operation.type === 'setOutputs' &&
          this.model.userRuns.yieldsTo(operation.id, operation.execution)
        ) {
          const { outputs, executionCount, trusted, isRunning } =
            operation.execution;
          const cell = this.cell(operation.index);
          this._drawing.delete(operation.id);
          cell.executionState = isRunning ? 'running' : 'idle';
          setOutputs(cell, outputs, executionCount);
          cell.setMetadata('trusted', trusted);
        }
      }
    });
  }

  private _announce(): void {
    this.place.notify({ type: 'changed', path: this.path });
  }

  /** By cell id, the request whose outputs the cell shows. */
  private _drawing = new Map<string, ISent>();
}

/** As JupyterLab loads it: with new ids where the format has none, and at least one cell. */
function loaded(text: string): nbformat.INotebookContent {
  const json = JSON.parse(text) as nbformat.INotebookContent;
  const blank = { cell_type: 'code', source: '', metadata: { trusted: true } };
  const keepsIds = storesIds(json.nbformat_minor);
  const cells = (
    json.cells.length ? json.cells : [blank as nbformat.ICell]
  ).map(cell => ({
    ...cell,
    id: (keepsIds && cell.id) || UUID.uuid4()
  }));
  return { ...json, cells };
}

function setOutputs(
  cell: ISharedCell,
  outputs: readonly nbformat.IOutput[],
  count: number | null
): void {
  (cell as YCodeCell).setOutputs([...outputs]);
  (cell as YCodeCell).execution_count = count;
}
