import type { DocumentRegistry } from '@jupyterlab/docregistry';

import { within } from '../../../engine/core/async';
import { ignore } from '../../../engine/core/errors';
import type {
  IFileUpdate,
  IOpenDocument,
  IStoredCopy
} from '../../../engine/ports/documents';
import type { Stat } from '../../../engine/ports/storage';
import { assertFileWritable, isSameFile } from '../../../engine/storage/files';
import type { PageStorage } from '../storage';
import { ContextAdapter } from './contextAdapter';

/** A save can wait in a dialog for as long as the user likes. */
const LONGEST_SAVE_MS = 10_000;
/** A read waits no longer, and then has the copy as it is. */
const READ_MS = 2000;

type Content = IStoredCopy['content'];

/** A notebook's or a text's content: as it is now, and as it was last stored. */
export interface IContentKeeper {
  content: Content;
  readonly hasUnsavedWork: boolean;
  now(): Content;
}

/** The file of an open document: which version the model has in it, and saves that open no dialog. */
export class OpenFile {
  /** `onStored` is called when the stored content, or its version, is another. */
  constructor(
    private _context: DocumentRegistry.Context,
    private _keeper: IContentKeeper,
    private _storage: PageStorage,
    private _onStored: () => void
  ) {
    let saving: Content | undefined;
    this._adapter = new ContextAdapter(_context, () => {
      // Revert, in the dialog of a save, counts as that save's success.
      saving = undefined;
      this._setStored(_keeper.now());
    });
    _context.saveState.connect((_, state) => {
      if (state === 'completed' && saving !== undefined) {
        this._setStored(saving, this._isAgents ? 'agent' : 'user');
      }
      // Save As also emits these, and writes another file.
      const isOwn = state === 'started' && this._adapter.isSaving;
      saving = isOwn ? _keeper.now() : undefined;
    });
  }

  savedBy: IOpenDocument['savedBy'];

  /** Resolves after the saves that are under way. */
  async saved(longestMs = LONGEST_SAVE_MS): Promise<void> {
    if (this._adapter.isSaving) {
      const nothing = (): Promise<void> => Promise.resolve();
      await within(this._adapter.inTurn(nothing), longestMs);
    }
  }

  /** Gives nothing if the model has that version of the file in it, or is still being saved. */
  async readStored(stat: Stat): Promise<IStoredCopy | undefined> {
    await this.saved(READ_MS);
    return this._has(stat) || this._adapter.isSaving
      ? undefined
      : { serial: this._serial, content: this._keeper.content };
  }

  /** Takes in a newer file by `change`, unless it has been saved or reloaded since the merge. */
  follow(
    { serial, stat, stored }: IFileUpdate<Content>,
    change: () => void,
    lineEnd?: string
  ): boolean {
    if (serial !== this._serial || this._adapter.isSaving) {
      return false;
    }
    change();
    if (stat) {
      this._adapter.setFile(stat, lineEnd);
    }
    this._setStored(stored);
    this._context.model.dirty = this._keeper.hasUnsavedWork;
    return true;
  }

  /** The stored file, if it is the one that the model has in it. */
  async current(): Promise<Stat | undefined> {
    const stat = await this._stat().catch(ignore('NOT_FOUND'));
    assertFileWritable(stat ?? null);
    return stat && this._has(stat) ? stat : undefined;
  }

  /**
   * Saves a notebook, and gives false if its file has changed or gone. The
   * context's own save would then open a dialog, or make the file anew.
   */
  saveQuietly(): Promise<boolean> {
    return this._adapter.inTurn(async () => {
      const { model } = this._context;
      const [current] = await Promise.all([this.current(), this._checkpoint()]);
      if (!current || this._context.isDisposed) {
        return false;
      }
      this._isAgents = true;
      this._adapter.announce('started');
      try {
        const stat = await this._storage.save(current.path, {
          type: 'notebook',
          format: 'json',
          content: model.toJSON()
        });
        if (!this._context.isDisposed) {
          this._adapter.setFile(stat);
          this._adapter.announce('completed');
          model.dirty = this._keeper.hasUnsavedWork;
          this._fetchHash(stat).catch(() => undefined);
        }
        return true;
      } catch (error) {
        this._adapter.announce('failed');
        throw error;
      } finally {
        this._isAgents = false;
      }
    });
  }

  /** A save's answer has none, and no call need wait for it. */
  private async _fetchHash(saved: Stat): Promise<void> {
    const serial = this._serial;
    const stat = await this._stat();
    const isSame = stat.last_modified === saved.last_modified;
    if (isSame && serial === this._serial && !this._context.isDisposed) {
      this._adapter.setFile(stat);
      this._onStored();
    }
  }

  /** So that the user can go back to before agents' saves. Not every server keeps any. */
  private async _checkpoint(): Promise<void> {
    try {
      if ((await this._context.listCheckpoints()).length === 0) {
        await this._context.createCheckpoint();
      }
    } catch {
      // JupyterLab's own saves go on without one too.
    }
  }

  private _stat(): Promise<Stat> {
    const { path } = this._context;
    return this._storage.get(path, { content: false, hash: true });
  }

  private _has(stat: Stat): boolean {
    const { last_modified: modified, hash } = this._context.contentsModel ?? {};
    return isSameFile(stat, { modified, hash });
  }

  private _setStored(content: Content, by?: IOpenDocument['savedBy']): void {
    if (!this._context.isDisposed) {
      this._keeper.content = content;
      this._serial++;
      this.savedBy = by;
      this._onStored();
    }
  }

  private _adapter: ContextAdapter;
  private _isAgents = false;
  private _serial = 0;
}

/** Keeps what a text model held when it was last stored. */
export function textKeeper(model: DocumentRegistry.IModel): IContentKeeper {
  return {
    content: model.toString(),
    now: () => model.toString(),
    get hasUnsavedWork() {
      return this.content !== model.toString();
    }
  };
}
