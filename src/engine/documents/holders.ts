import { KeyedQueue } from '../core/async';
import { hasCode, ToolError } from '../core/errors';
import { assertMayRead, assertMayWrite } from '../guardrails/files';
import type { IDocuments, IOpenDocument } from '../ports/documents';
import type { IWindow } from '../ports/window';
import { WindowGone } from '../ports/windows';
import type { IWindows } from '../ports/windows';
import type { Document } from './document';

/** The user cannot open, close or type in a document this often during one job. */
const MOST_ATTEMPTS = 50;

type Kind = 'notebook' | 'text';

/** The live copy of a document, where that is a model. */
export interface IHeld {
  open: IOpenDocument;
  documents: IDocuments;
  /** Every window's copy, this one included. */
  copies: IOpenDocument[];
  /** It is a collaboration room, joined for this job alone. */
  inRoom: boolean;
}

/** What to do with a document, for each holder that it can have. */
export interface IDocumentJob<T> {
  kind: Kind;
  /** Gives nothing if the document has closed or changed, so as to be tried again. */
  open(held: IHeld): Promise<T | undefined>;
  /** Runs while no other job uses the stored file. */
  stored(): Promise<T>;
  /** Throws what loading the stored file would. A room would show a dialog. */
  check(): Promise<unknown>;
  /** The stored file will do, even if a collaborator is a moment ahead of it. */
  skipsRoom?: boolean;
}

/**
 * A document has one holder: one window, or else the engine, which uses the
 * stored file. This sends each job there, so that no other code asks which.
 */
export class Holders {
  constructor(private _windows: IWindows) {}

  /** Of equal copies, the one in the window of the latest call is used. */
  latestWindowId?: string;

  async read<T>(document: Document, job: IDocumentJob<T>): Promise<T> {
    assertMayRead(document.path);
    return this._run(document, job, false);
  }

  /** Changes to one document apply in arrival order. */
  async change<T>(document: Document, job: IDocumentJob<T>): Promise<T> {
    assertMayWrite(document.path);
    const open: typeof job.open = async held => {
      if (held.open.shared) {
        await held.documents.prepareChange(held.open.id);
      }
      return job.open(held);
    };
    return this._changes.run(document, () => {
      document.changeCount++;
      return this._run(document, { ...job, open }, true);
    });
  }

  /** Resolves after the changes that have arrived so far. */
  changesDone(document: Document): Promise<void> {
    return this._changes.run(document, () => Promise.resolve());
  }

  /** Runs `job` while no other one uses the stored file. */
  withFile<T>(document: Document, job: () => Promise<T>): Promise<T> {
    return this._files.run(document, job);
  }

  /** Every window's copy of a document, the one with the best right to hold it first. */
  async copiesOf(path: string): Promise<IOpenDocument[]> {
    const all = await this._windows.documents();
    return all
      .filter(each => each.path === path)
      .sort((a, b) => this._byRightToHold(a, b));
  }

  /** Every window's copy of a notebook. */
  async allHeld(path: string): Promise<IHeld[]> {
    const copies = await this.copiesOf(path);
    return copies
      .filter(open => open.kind === 'notebook')
      .map(open => this._held(open, copies));
  }

  /** One window's copy of a document, if it is still open. */
  async heldAs(path: string, copyId: string): Promise<IHeld | undefined> {
    const copies = await this.copiesOf(path);
    const open = copies.find(({ id }) => id === copyId);
    return open && this._held(open, copies);
  }

  async windowOf(path: string, kind?: Kind): Promise<IWindow | undefined> {
    const copies = await this.copiesOf(path);
    const open = copies.find(each => each.kind === (kind ?? each.kind));
    return open && this._windows.get(open.windowId);
  }

  private async _run<T>(
    document: Document,
    job: IDocumentJob<T>,
    writes: boolean
  ): Promise<T> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const done = await this._attempt(document, job, writes);
      if (done !== undefined) {
        return done;
      }
    }
    throw new ToolError(
      'CONFLICT',
      `"${document.path}" kept changing during the call, so nothing was done. Repeat the call.`
    );
  }

  private async _attempt<T>(
    document: Document,
    job: IDocumentJob<T>,
    writes: boolean
  ): Promise<T | undefined> {
    const found = await this.withFile(document, async () => {
      const copies = await this.copiesOf(document.path);
      const open = copies.find(each => each.kind === job.kind);
      if (open) {
        return { held: this._held(open, copies) };
      }
      assertNoOtherEditor(copies, writes);
      document.trouble = undefined;
      return { value: await this._inStorage(document.path, job) };
    });
    const { held } = found;
    try {
      return held ? await job.open(held) : found.value;
    } catch (error) {
      if (error instanceof WindowGone) {
        return undefined;
      }
      // A read has lost nothing if its window closed under it.
      const mayHaveGone = !writes && hasCode(error, 'SERVER_ERROR');
      const copies = mayHaveGone ? await this.copiesOf(document.path) : [];
      if (mayHaveGone && !copies.some(({ id }) => id === held?.open.id)) {
        return undefined;
      }
      throw error;
    }
  }

  private _held(open: IOpenDocument, copies: IOpenDocument[]): IHeld {
    const { documents } = this._windows.get(open.windowId);
    return { open, documents, copies, inRoom: false };
  }

  private async _inStorage<T>(
    path: string,
    job: IDocumentJob<T>
  ): Promise<T | undefined> {
    if (!job.skipsRoom && this._windows.hasRoom(path, job.kind)) {
      await job.check();
      const room = await this._windows.joinRoom(path, job.kind);
      const { document: open, documents } = room;
      return job
        .open({ open, documents, copies: [], inRoom: true })
        .finally(() => room.leave());
    }
    return job.stored();
  }

  /** Unsaved work first, then the newer file and the copy that saved it. Shared copies are all alike. */
  private _byRightToHold(a: IOpenDocument, b: IOpenDocument): number {
    const prefer = (test: (copy: IOpenDocument) => unknown): number =>
      Number(!!test(b)) - Number(!!test(a));
    const isLatest = (copy: IOpenDocument): boolean =>
      copy.windowId === this.latestWindowId;
    return (
      prefer(copy => copy.shared && isLatest(copy)) ||
      prefer(copy => copy.edited) ||
      (b.modified ?? '').localeCompare(a.modified ?? '') ||
      prefer(copy => copy.savedBy) ||
      prefer(isLatest) ||
      a.id.localeCompare(b.id)
    );
  }

  private _changes = new KeyedQueue<Document>();
  private _files = new KeyedQueue<Document>();
}

function assertNoOtherEditor(copies: IOpenDocument[], writes: boolean): void {
  const other = copies.find(copy => writes || copy.edited);
  if (other) {
    throw new ToolError(
      'CONFLICT',
      `"${other.path}" is open in another kind of editor (${other.kind}). Ask the user to save and close it there.`
    );
  }
}
