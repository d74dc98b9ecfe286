import type {
  DocumentRegistry,
  IDocumentWidget
} from '@jupyterlab/docregistry';
import type { INotebookModel } from '@jupyterlab/notebook';
import { PromiseDelegate } from '@lumino/coreutils';

import { within } from '../../../engine/core/async';
import { ignore, ToolError } from '../../../engine/core/errors';
import type { Claims } from '../tabs/claims';
import { quietly } from '../dialogs/withoutErrorDialog';
import { SharedCopy } from './sharedCopy';
import type { Storage } from '../../../engine/storage/storage';
import { assertFileWritable } from '../../../engine/storage/storage';
import { storageError } from '../../../engine/storage/storageErrors';

/** JupyterLab never signals the end of a save that the user cancelled. */
const LONGEST_SAVE_MS = 10_000;

export interface IDocumentServices {
  storage: Storage;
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
    this._shared = context.model.collaborative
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
    context.saveState.connect((_, state) => {
      this._endSave();
      this._saving = state === 'started' ? new PromiseDelegate() : undefined;
    });
    claim();
    // `context.ready` stays pending for a document that fails to load.
    this.loaded = Promise.race([this._load(), closed.promise]);
  }

  /** Settles once the model is safe to use, or the document has closed. */
  readonly loaded: Promise<void>;
  readonly widgets = new Set<IDocumentWidget>();

  /** `notebook`, `text`, or the name of another kind of model. */
  get kind(): string {
    const { sharedModel } = this.context.model;
    return 'cells' in sharedModel
      ? 'notebook'
      : ((this.context as { factoryName?: string }).factoryName ?? 'text');
  }

  /** Runs a job that changes or saves the document. */
  change<T>(job: () => T | Promise<T>): T | Promise<T> {
    return this._shared
      ? this._shared.change(() => {
          this._assertOpen();
          return job();
        })
      : job();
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

  async save(
    save = (): Promise<unknown> => this.context.save()
  ): Promise<void> {
    let isStored = true;
    try {
      if (this._shared) {
        isStored = await this._shared.save();
      } else {
        await quietly(save);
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
      throw new ToolError(
        'ABORTED',
        `The user closed "${this.context.path}" before this call saved it. Read it to see what they kept.`
      );
    }
  }

  /** Catches up with an agent's write that crossed with the loading. */
  private async _load(): Promise<void> {
    const { context } = this;
    const { storage, claims } = this._services;
    await context.ready;
    if (context.model.collaborative) {
      return;
    }
    await claims
      .exclusive(context.path, async () => {
        const stored = await storage.find(context.path);
        const stale =
          stored &&
          !this._saving &&
          stored.last_modified > (context.contentsModel?.last_modified ?? '');
        if (stale && !this._edited) {
          await context.revert();
        }
      })
      // The conflict check before each save still protects the file.
      .catch(() => undefined);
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
            key: context.path,
            shared: context.model.collaborative,
            dirty: this._edited,
            modified: context.contentsModel?.last_modified
          });
    previous();
  }

  private _edited = false;
  private _release = (): void => undefined;
  private _saving?: PromiseDelegate<void>;
  private _shared?: SharedCopy;
}
