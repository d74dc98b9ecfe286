import type { YFile } from '@jupyter/ydoc';
import type { CodeEditor } from '@jupyterlab/codeeditor';
import type {
  DocumentRegistry,
  IDocumentWidget
} from '@jupyterlab/docregistry';
import type { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';
import { PromiseDelegate } from '@lumino/coreutils';
import { Signal } from '@lumino/signaling';

import { ToolError } from '../../../engine/core/errors';
import { withoutCrlf } from '../../../engine/core/lineEnds';
import { changeText } from '../../model/changeText';
import { matchEditor } from '../../model/matchEditor';
import type { Claims } from '../tabs/claims';
import { withoutErrorDialog } from '../dialogs/withoutErrorDialog';
import { SharedCopy } from './sharedCopy';
import type {
  IOpenDocument,
  ITextFileUpdate
} from '../../../engine/ports/documents';
import type { PageStorage } from '../storage';
import { nextTabScopedId, tabId } from '../tabs/tabId';
import type { IContentKeeper } from './openFile';
import { OpenFile, textKeeper } from './openFile';
import type { NotebookContext } from './openNotebook';
import { OpenNotebook } from './openNotebook';
import { storageError } from '../../../engine/storage/storageErrors';

export interface IDocumentServices {
  storage: PageStorage;
  claims: Claims;
}

/** A document whose model is in this page. */
export class OpenDocument {
  /** `visiting`: it has no widget, and lasts for one job (see `SharedRooms`). */
  constructor(
    readonly context: DocumentRegistry.Context,
    private _services: IDocumentServices,
    readonly visiting = false
  ) {
    this.shared = context.model.collaborative
      ? new SharedCopy(context, _services.storage)
      : undefined;
    const closed = new PromiseDelegate<void>();
    const claim = (): void => this._claim();
    context.disposed.connect(() => {
      this._release();
      closed.resolve();
    });
    context.pathChanged.connect(claim);
    context.fileChanged.connect(claim);
    this._watchEdits(claim);
    claim();
    // `context.ready` stays pending for a document that fails to load.
    this.loaded = Promise.race([
      context.ready.then(() => this._onReady()),
      closed.promise
    ]);
  }

  /** Settles once the model is safe to use, or the document has closed. */
  readonly loaded: Promise<void>;
  /** Present once a notebook or a text has loaded, unless it is shared. */
  file?: OpenFile;
  /** Present once a notebook has loaded. */
  notebook?: OpenNotebook;
  /** Present with jupyter-collaboration. */
  readonly shared?: SharedCopy;
  readonly id = nextTabScopedId();
  readonly widgets = new Set<IDocumentWidget>();
  /** Emitted when a text has taken in a change from outside. */
  readonly followedText = new Signal<this, ITextFileUpdate>(this);

  /** `notebook`, `text`, or the name of another kind of model. */
  get kind(): string {
    const { sharedModel } = this.context.model;
    return 'cells' in sharedModel
      ? 'notebook'
      : ((this.context as { factoryName?: string }).factoryName ?? 'text');
  }

  describe(): IOpenDocument {
    const { path, model, contentsModel, isReady } = this.context;
    return {
      id: this.id,
      windowId: tabId,
      path,
      kind: this.kind,
      loading: !isReady,
      edited: this._edited,
      shared: model.collaborative,
      modified: contentsModel?.last_modified,
      hash: contentsModel?.hash ?? undefined,
      savedBy: this.file?.savedBy,
      levels: this.notebook?.levels.all
    };
  }

  /** Calls `listener` as soon as this is a notebook that has loaded. */
  onNotebook(listener: (notebook: OpenNotebook) => void): void {
    this._onNotebook = listener;
  }

  /** Changes a text as one undo step. */
  setText(text: string): void {
    const file = this.context.model.sharedModel as YFile;
    const editor = [...this.widgets]
      .map(({ content }) => content as { editor?: CodeEditor.IEditor })
      .find(content => content.editor?.model?.sharedModel === file)?.editor;
    if (editor) {
      matchEditor(file, editor);
    }
    file.undoManager.stopCapturing();
    // JupyterLab puts the file's own line ends back as it saves.
    file.transact(() => changeText(file, editor ? withoutCrlf(text) : text));
    file.undoManager.stopCapturing();
  }

  /** Throws `CONFLICT` if a save would overwrite a newer file, or make one that has gone. */
  async assertSavable(): Promise<void> {
    await this.file?.saved();
    const isSavable = !this.file || (await this.file.current());
    this._assertOpen();
    if (!isSavable) {
      throw new ToolError(
        'CONFLICT',
        `"${this.context.path}" changed in storage during the call, and was not overwritten. Read it again.`
      );
    }
  }

  async save(save: () => Promise<unknown>): Promise<void> {
    let isStored = true;
    try {
      if (this.shared) {
        isStored = await this.shared.save();
      } else {
        await withoutErrorDialog(save);
      }
    } catch (error) {
      this._assertOpen();
      const { code, message } = storageError(error, this.context.path, 'write');
      const copy = this.visiting
        ? 'The shared copy may have'
        : 'The page still has';
      throw new ToolError(code, `${message} ${copy} the changes.`, {
        saved: false
      });
    }
    if (!isStored) {
      throw new ToolError(
        'CONFLICT',
        `A change from outside, or by a collaborator, has replaced unsaved edits to "${this.context.path}". Read it again, and redo what is missing.`,
        { saved: false }
      );
    }
  }

  private _assertOpen(): void {
    if (this.context.isDisposed) {
      throw closedBeforeSave(`"${this.context.path}"`);
    }
  }

  private _onReady(): void {
    if (this.kind === 'notebook' && !this.context.isDisposed) {
      this.notebook = new OpenNotebook(this.context as NotebookContext, () =>
        [...this.widgets].filter(isPanel)
      );
      this.notebook.levels.changed.connect(() => this._claim());
    }
    const { context, notebook } = this;
    if (this.shared) {
      context.fileChanged.connect(() => {
        if (notebook) {
          notebook.stored.content = notebook.stored.now();
          this._claim();
        }
      });
    } else if (notebook) {
      this._keepFile(notebook.stored);
    } else if (this.kind === 'text' && !context.isDisposed) {
      this._keepFile(textKeeper(context.model));
    }
    if (notebook) {
      this._onNotebook?.(notebook);
    }
    this._claim();
  }

  private _keepFile(keeper: IContentKeeper): void {
    const { storage } = this._services;
    this.file = new OpenFile(this.context, keeper, storage, () => {
      this._edited = keeper.hasUnsavedWork;
      this._claim();
    });
  }

  /** Jupyter's own `dirty` is also set by the kernel's metadata, which is not work. */
  private _watchEdits(changed: () => void): void {
    const { context } = this;
    const model = context.model as Partial<INotebookModel>;
    const set = (edited: boolean): void => {
      if (edited !== this._edited) {
        this._edited = edited;
        changed();
      }
    };
    let isMetadata = false;
    model.metadataChanged?.connect((_, { key }) => {
      isMetadata = key === 'kernelspec' || key === 'language_info';
    });
    context.model.contentChanged.connect(() => {
      set(this._edited || (context.isReady && !isMetadata));
      isMetadata = false;
    });
    context.model.stateChanged.connect((_, { name, newValue }) => {
      if (name === 'dirty' && !newValue && !this.file) {
        set(false);
      }
    });
  }

  private _claim(): void {
    const { context } = this;
    const previous = this._release;
    this._release =
      context.isDisposed || this.visiting
        ? previous
        : this._services.claims.hold({
            kind: 'document',
            document: this.describe()
          });
    previous();
  }

  private _edited = false;
  private _onNotebook?: (notebook: OpenNotebook) => void;
  private _release = (): void => undefined;
}

export function closedBeforeSave(name: string): ToolError {
  return new ToolError(
    'ABORTED',
    `The user closed ${name} before this call saved it. Read it to see what they kept.`
  );
}

function isPanel(widget: IDocumentWidget): widget is NotebookPanel {
  return widget.hasClass('jp-NotebookPanel');
}
