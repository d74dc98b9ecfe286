import type {
  DocumentRegistry,
  IDocumentWidget
} from '@jupyterlab/docregistry';
import type { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';
import { PromiseDelegate } from '@lumino/coreutils';

import { within } from '../../../engine/core/async';
import { ignore, ToolError } from '../../../engine/core/errors';
import type { Claims } from '../tabs/claims';
import { withoutErrorDialog } from '../dialogs/withoutErrorDialog';
import { SharedCopy } from './sharedCopy';
import type { IOpenDocument } from '../../../engine/ports/documents';
import { assertFileWritable } from '../../../engine/storage/files';
import type { PageStorage } from '../storage';
import { nextTabScopedId, tabId } from '../tabs/tabId';
import type { NotebookContext } from './openNotebook';
import { OpenNotebook } from './openNotebook';
import { storageError } from '../../../engine/storage/storageErrors';

/** JupyterLab never signals the end of a save that the user cancelled. */
const LONGEST_SAVE_MS = 10_000;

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
    context.fileChanged.connect(() => {
      this.notebook?.levels.noteSaved();
      claim();
    });
    this._watchEdits(claim);
    context.saveState.connect((_, state) => {
      this._endSave();
      this._saving = state === 'started' ? new PromiseDelegate() : undefined;
    });
    claim();
    // `context.ready` stays pending for a document that fails to load.
    this._closed = closed.promise;
    this.loaded = Promise.race([
      context.ready.then(() => this._onReady()),
      closed.promise
    ]);
  }

  /** Settles once the model is safe to use, or the document has closed. */
  loaded: Promise<void>;
  /** Present once a notebook has loaded. */
  notebook?: OpenNotebook;
  /** Present with jupyter-collaboration. */
  readonly shared?: SharedCopy;
  readonly id = nextTabScopedId();
  readonly widgets = new Set<IDocumentWidget>();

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
      levels: this.notebook?.levels.all
    };
  }

  /** Calls `listener` as soon as this is a notebook that has loaded. */
  onNotebook(listener: (notebook: OpenNotebook) => void): void {
    this._onNotebook = listener;
  }

  /** Catches up with an agent's write that crossed with the loading. */
  catchUp(): Promise<void> {
    const { context } = this;
    const reload = async (): Promise<void> => {
      const stored = await this._services.storage.get(context.path, {
        content: false
      });
      const isStale =
        stored.last_modified > (context.contentsModel?.last_modified ?? '');
      if (
        isStale &&
        !this._saving &&
        !this._edited &&
        !context.model.collaborative
      ) {
        await context.revert();
      }
    };
    const reloaded = this.loaded.then(reload).catch(() => undefined);
    return (this.loaded = Promise.race([reloaded, this._closed]));
  }

  /** Throws `CONFLICT` if a save would overwrite a newer file. */
  async assertSavable(): Promise<void> {
    const { context } = this;
    if (context.model.collaborative) {
      return;
    }
    const saving = this._saving;
    if (saving) {
      await within(saving.promise, LONGEST_SAVE_MS);
      if (saving === this._saving) {
        this._endSave();
      }
    }
    const stored = await this._services.storage
      .get(context.path, { content: false, hash: true })
      .catch(ignore('NOT_FOUND'));
    this._assertOpen();
    const loaded = context.contentsModel;
    if (!stored || !loaded) {
      return;
    }
    assertFileWritable(stored);
    const differs =
      stored.hash && loaded.hash
        ? stored.hash !== loaded.hash
        : stored.last_modified > loaded.last_modified;
    if (differs) {
      throw new ToolError(
        'CONFLICT',
        `"${context.path}" has changed in storage since this page loaded it. Nothing was saved, and both versions are intact; ask the user which to keep.`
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
      this._endSave();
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

  private _endSave(): void {
    this._saving?.resolve();
    this._saving = undefined;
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
      this._onNotebook?.(this.notebook);
    }
    this._claim();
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
      if (name === 'dirty' && !newValue) {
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

  private _closed: Promise<void>;
  private _edited = false;
  private _onNotebook?: (notebook: OpenNotebook) => void;
  private _release = (): void => undefined;
  private _saving?: PromiseDelegate<void>;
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
