import { ToolError } from '../../engine/core/errors';
import type { IOpenDocument } from '../../engine/ports/documents';
import type { EngineEvent } from '../../engine/ports/engine';
import { assertFileWritable } from '../../engine/storage/files';
import type { MemoryStorage } from './storage';

export interface IDocumentPlace {
  windowId: string;
  storage: MemoryStorage;
  notify(event: EngineEvent): void;
}

let lastId = 0;

/** A text file that is open in a `MemoryWindow`. */
export class MemoryDocument {
  constructor(
    public path: string,
    protected place: IDocumentPlace
  ) {
    this._text = place.storage.read(path) ?? '';
    this._modified = place.storage.stat(path)?.last_modified;
  }

  /** Ids sort by age, however many documents came before. */
  readonly id = `d${String(++lastId).padStart(9, '0')}`;
  edited = false;
  isClosed = false;

  get text(): string {
    return this._text;
  }

  set text(text: string) {
    this._text = text;
    this.edited = true;
  }

  /** Whether the file has been written since this copy was loaded or saved. */
  get isStale(): boolean {
    const stat = this.place.storage.stat(this.path);
    return !!stat && stat.last_modified !== this._modified;
  }

  describe(): IOpenDocument {
    const { id, path, edited, _modified: modified } = this;
    return {
      id,
      windowId: this.place.windowId,
      path,
      kind: 'text',
      edited,
      modified
    };
  }

  assertSavable(): void {
    assertFileWritable(this.place.storage.stat(this.path) ?? null);
    if (this.isStale) {
      throw new ToolError(
        'CONFLICT',
        `"${this.path}" has changed in storage since this page loaded it. Nothing was saved, and both versions are intact; ask the user which to keep.`
      );
    }
  }

  save(): void {
    const { storage } = this.place;
    this.assertSavable();
    storage.write(this.path, this.text);
    this._modified = storage.stat(this.path)?.last_modified;
    this.edited = false;
  }

  /** Takes the file's content in place of its own. */
  revert(): void {
    const { storage } = this.place;
    this.text = storage.read(this.path) ?? '';
    this._modified = storage.stat(this.path)?.last_modified;
    this.edited = false;
  }

  /** Closes it, and discards what is not saved. */
  close(): void {
    this.isClosed = true;
  }

  private _modified?: string;
  private _text: string;
}
