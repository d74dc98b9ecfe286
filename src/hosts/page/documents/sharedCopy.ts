import type { YDocument, DocumentChange, YNotebook } from '@jupyter/ydoc';
import type { DocumentRegistry } from '@jupyterlab/docregistry';

import { delay } from '../../../engine/core/async';
import type { IPartsChange, Parts } from './contentParts';
import { holdsChange, partsOf, sameParts } from './contentParts';
import { fetchNotebook } from '../../../engine/notebooks/notebookFile';
import { saveShared } from './sharedSave';
import type { PageStorage } from '../storage';
import { StoredCache } from '../../../engine/storage/storedCache';

const RELOAD_CHECKS = 20;
const RELOAD_CHECK_MS = 25;

/**
 * Keeps agents' changes to a collaborative document from being lost unnoticed.
 *
 * A room that finds its file changed takes the file's content and drops its
 * own unsaved edits. It looks once a second and at each save, and then calls
 * itself saved.
 */
export class SharedCopy {
  constructor(
    private _context: DocumentRegistry.Context,
    private _storage: PageStorage
  ) {
    const { model } = _context;
    const { ydoc } = model.sharedModel as YDocument<DocumentChange>;
    const heldBefore = new WeakMap<object, IPartsChange | undefined>();
    ydoc.on('beforeTransaction', transaction => {
      if (!transaction.local && this._holds(this._unsaved)) {
        heldBefore.set(transaction, this._unsaved);
      }
    });
    ydoc.on('afterTransaction', transaction => {
      const held = heldBefore.get(transaction);
      if (held && !this._holds(held)) {
        this._dropped = held;
      }
      if (!transaction.local && !model.dirty) {
        this._unsaved = undefined;
      }
    });
  }

  /** Before a job that changes or saves the document: gives the room the newest file. */
  async prepare(): Promise<void> {
    // With no file to read, the room is all there is.
    const stored = await this._storedParts().catch(() => undefined);
    if (stored) {
      await this._catchUp(stored);
    }
    this._start = { stored, before: this._parts() };
  }

  /** After the job's change. */
  noteChange(): void {
    const after = this._parts();
    const { before = after } = this._start ?? {};
    if (this._context.model.dirty && !sameParts(before, after)) {
      this._unsaved = { before, after };
    }
  }

  /** Has the room save. False if the file then lacks a change that it should have. */
  async save(): Promise<boolean> {
    const after = this._parts();
    const { before = after, stored: old } = this._start ?? {};
    const { dirty } = this._context.model;
    await saveShared(this._context, this._storage.contents);
    const stored = await this._storedParts();
    const dropped = this._dropped;
    this._dropped = undefined;
    const wroteNothing =
      dirty && old && sameParts(stored, old) && !sameParts(stored, after);
    return (
      !wroteNothing &&
      holdsChange(stored, { before, after }) &&
      (!dropped || holdsChange(stored, dropped))
    );
  }

  /** A save makes a room look at its file, and loses nothing if it has no edits. */
  private async _catchUp(stored: Parts): Promise<void> {
    const isBehind = (): boolean => !sameParts(this._parts(), stored);
    if (this._context.model.dirty || !isBehind()) {
      return;
    }
    await saveShared(this._context, this._storage.contents);
    // The new content can trail the room's answer.
    for (let check = 0; check < RELOAD_CHECKS && isBehind(); check++) {
      await delay(RELOAD_CHECK_MS);
    }
  }

  private _holds(change?: IPartsChange): boolean {
    return !!change && holdsChange(this._parts(), change);
  }

  private _parts(): Parts {
    const { model } = this._context;
    return partsOf(
      'cells' in model
        ? ((model as DocumentRegistry.IModel).sharedModel as YNotebook).toJSON()
        : model.toString()
    );
  }

  private async _storedParts(): Promise<Parts> {
    const { model, path } = this._context;
    const stat = await this._storage.get(path, { content: false });
    const { value } = await this._cache.get(path, stat, async () =>
      partsOf(
        'cells' in model
          ? await fetchNotebook(this._storage, path)
          : await this._storage.readText(path)
      )
    );
    return value;
  }

  private _cache = new StoredCache<Parts>();
  /** An agent's unsaved change that the room has replaced. The next save tells of it. */
  private _dropped?: IPartsChange;
  /** The file and the room when the current job began. */
  private _start?: { stored?: Parts; before: Parts };
  /** The last change by an agent, until the room has saved it. */
  private _unsaved?: IPartsChange;
}
