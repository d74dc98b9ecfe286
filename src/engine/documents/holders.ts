import { KeyedQueue } from '../core/async';
import { ToolError } from '../core/errors';
import { assertMayRead, assertMayWrite } from '../guardrails/files';
import type { Claims } from '../../hosts/page/tabs/claims';
import type { OpenDocument } from '../../hosts/page/documents/openDocument';
import type { OpenDocuments } from '../../hosts/page/documents/openDocuments';
import type { SharedRooms } from '../../hosts/page/documents/sharedRooms';

/** What to do with a document, for each place that its live copy can be. */
export interface IDocumentJob<T> {
  kind: 'notebook' | 'text';
  open(document: OpenDocument): T | Promise<T>;
  /** Runs while no other job, in any tab, uses the stored file. */
  stored(): Promise<T>;
  /** Throws what loading the stored file would. A room would show a dialog. */
  check(): Promise<unknown>;
  /** The stored file will do, even if a collaborator is a moment ahead of it. */
  mayLag?: boolean;
}

/** Sends each job to the one live copy of its document. */
export class LiveCopies {
  constructor(
    private _open: OpenDocuments,
    private _rooms: SharedRooms,
    private _claims: Claims
  ) {}

  async read<T>(path: string, job: IDocumentJob<T>): Promise<T> {
    assertMayRead(path);
    return this._run(path, job, false);
  }

  /** Changes to one document apply in arrival order. */
  async change<T>(path: string, job: IDocumentJob<T>): Promise<T> {
    assertMayWrite(path);
    const open: typeof job.open = each => each.change(() => job.open(each));
    return this._changes.run(path, () =>
      this._run(path, { ...job, open }, true)
    );
  }

  openHere(path: string, kind: string): OpenDocument | undefined {
    return this._open.at(path).find(each => each.kind === kind);
  }

  /** Resolves after the changes that have arrived so far. */
  changesDone(path: string): Promise<void> {
    return this._changes.run(path, () => Promise.resolve());
  }

  private async _run<T>(
    path: string,
    job: IDocumentJob<T>,
    writes: boolean
  ): Promise<T> {
    const find = (): OpenDocument | undefined => this.openHere(path, job.kind);
    // Each wait gives the user time to open or close the document.
    for (;;) {
      const document = find();
      if (document) {
        await document.loaded;
        if (!document.context.isDisposed) {
          return job.open(document);
        }
      } else {
        const done = await this._claims.exclusive(path, async () => {
          if (find()) {
            return undefined;
          }
          await this._assertStorageIsLive(path, writes);
          if (job.mayLag || !this._rooms.has(path, job.kind)) {
            return { value: await job.stored() };
          }
          await job.check();
          return {
            value: await this._rooms.visit(path, job.kind, each =>
              job.open(each)
            )
          };
        });
        if (done) {
          return done.value;
        }
      }
    }
  }

  private async _assertStorageIsLive(
    path: string,
    writes: boolean
  ): Promise<void> {
    const otherView = this._open.at(path).at(0);
    if (otherView && (writes || otherView.context.model.dirty)) {
      throw new ToolError(
        'CONFLICT',
        `"${path}" is open in another kind of editor (${otherView.kind}). Ask the user to save and close it there.`
      );
    }
    if (writes && (await this._claims.holderOf(path))) {
      throw new ToolError(
        'CONFLICT',
        `"${path}" has just been opened in another browser tab, so nothing was changed. Repeat the call.`
      );
    }
  }

  private _changes = new KeyedQueue();
}
