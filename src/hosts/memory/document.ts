import { ToolError } from '../../engine/core/errors';
import { asLoaded, lineEndOf } from '../../engine/core/lineEnds';
import type {
  IFileUpdate,
  IOpenDocument,
  IStoredCopy,
  ITextFileUpdate
} from '../../engine/ports/documents';
import type { EngineEvent } from '../../engine/ports/engine';
import type { Stat } from '../../engine/ports/storage';
import { assertFileWritable } from '../../engine/storage/files';
import type { MemoryStorage } from './storage';

export interface IDocumentPlace {
  windowId: string;
  storage: MemoryStorage;
  notify(event: EngineEvent): void;
}

type Content = IStoredCopy['content'];

let lastId = 0;

/** A text file that is open in a `MemoryWindow`. */
export class MemoryDocument {
  constructor(
    public path: string,
    protected place: IDocumentPlace
  ) {
    const content = place.storage.read(path) ?? '';
    this._text = this._storedText = asLoaded(content);
    this._lineEnd = lineEndOf(content);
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

  /** Whether the file has been written or removed since this copy was loaded or saved. */
  get isStale(): boolean {
    const stat = this.place.storage.stat(this.path);
    return stat?.last_modified !== this._modified;
  }

  describe(): IOpenDocument {
    const { id, path, edited, _modified: modified, _savedBy: savedBy } = this;
    return {
      id,
      windowId: this.place.windowId,
      path,
      kind: 'text',
      edited,
      modified,
      savedBy
    };
  }

  assertSavable(): void {
    assertFileWritable(this.place.storage.stat(this.path) ?? null);
    if (this.isStale) {
      throw new ToolError(
        'CONFLICT',
        `"${this.path}" changed in storage during the call, and was not overwritten. Read it again.`
      );
    }
  }

  /** Like the user's save, it makes a file that has gone anew. */
  save(by: IOpenDocument['savedBy'] = 'user'): void {
    const { storage } = this.place;
    if (storage.stat(this.path)) {
      this.assertSavable();
    }
    storage.write(this.path, this.text.replaceAll('\n', this._lineEnd));
    this._noteStored(this.now(), storage.stat(this.path), by);
  }

  /** Takes the file's content in place of its own. */
  revert(): void {
    const { storage } = this.place;
    this.text = asLoaded(storage.read(this.path) ?? '');
    this._noteStored(this.now(), storage.stat(this.path));
  }

  readStored({ last_modified }: Stat): IStoredCopy | undefined {
    return last_modified === this._modified
      ? undefined
      : { serial: this._serial, content: this.stored };
  }

  followText(update: ITextFileUpdate): boolean {
    return (
      this.text === update.before &&
      this.follow(update, () => {
        this.text = update.after;
        this._lineEnd = update.lineEnd;
      })
    );
  }

  /** Closes it, and discards what is not saved. */
  close(): void {
    this.isClosed = true;
  }

  protected get stored(): Content {
    return this._storedText;
  }

  protected set stored(content: Content) {
    this._storedText = content as string;
  }

  protected get hasUnsavedWork(): boolean {
    return this._text !== this._storedText;
  }

  protected now(): Content {
    return this._text;
  }

  protected follow(update: IFileUpdate<Content>, change: () => void): boolean {
    if (update.serial !== this._serial) {
      return false;
    }
    change();
    this._noteStored(update.stored, update.stat);
    return true;
  }

  private _noteStored(
    content: Content,
    stat?: Stat,
    by?: IOpenDocument['savedBy']
  ): void {
    this.stored = content;
    this._modified = stat?.last_modified ?? this._modified;
    this._savedBy = by;
    this._serial++;
    this.edited = this.hasUnsavedWork;
  }

  private _lineEnd: string;
  private _modified?: string;
  private _savedBy: IOpenDocument['savedBy'];
  private _serial = 0;
  private _storedText: string;
  private _text: string;
}
