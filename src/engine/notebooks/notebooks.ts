import type { Activity } from '../activity/activity';
import { invalid, ToolError } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import type { Document, Documents } from '../documents/document';
import type {
  Follower,
  IFileState,
  ITakeInOptions
} from '../documents/follower';
import type { Holders, IDocumentJob, IHeld } from '../documents/holders';
import type { OtherNames } from '../guardrails/otherNames';
import type { ICall } from '../ports/call';
import type { IUserRun } from '../ports/documents';
import type { Files } from '../storage/files';
import { isSameFile } from '../storage/files';
import type { IStored } from '../storage/storedCache';
import { StoredCache } from '../storage/storedCache';
import { operationsOf } from './cellOperations';
import { withChanges } from './draft';
import { strictestLevels } from './levels';
import { NotebookMerger } from './merge/notebookMerger';
import type { INotebook, INotebookPlan, OutputsOf } from './notebook';
import { accessOf, assertNoConflict, assertVisible } from './notebook';
import { fetchNotebook } from './notebookFile';
import { StoredNotebook } from './storedNotebook';
import type { UnsavedEdits } from './unsavedEdits';
import type { IWindowCopy } from './windowNotebook';
import { WindowNotebook } from './windowNotebook';

/** More notebooks than this are seldom open. One that is dropped is fetched anew. */
const MOST_WINDOW_NOTEBOOKS = 30;

export interface IReadOptions {
  /** The cells whose outputs and attachments will be used. */
  outputsOf?: OutputsOf;
  skipsRoom?: boolean;
  /** A read so recent that storage need not be asked again. */
  recent?: INotebook;
}

export interface IChanged<Plan> {
  plan: Plan;
  /** With the plan's changes to its cells. */
  notebook: INotebook;
  saved: boolean;
  /** The window's copy that was changed. `Saves` stores that. */
  held?: IHeld;
}

interface IHeldCopy extends IWindowCopy {
  held: IHeld;
}

export interface INotebookParts {
  activity: Activity;
  documents: Documents;
  files: Files;
  follower: Follower;
  holders: Holders;
  otherNames: OtherNames;
  unsavedEdits: UnsavedEdits;
}

/** Reads, changes and saves notebooks, whoever holds them. */
export class Notebooks {
  constructor(private _parts: INotebookParts) {
    this._merger = new NotebookMerger(
      _parts.files.storage,
      (held, document, outputsOf) =>
        this._inWindow(held, document).read(held.open, document, outputsOf)
    );
  }

  /** The notebook as an agent may have it: a hidden one is not found. */
  async read(path: string, options?: IReadOptions): Promise<INotebook> {
    return this._forAgent(await this.readAsOwner(path, options));
  }

  /** Like `read`, but after the edits that arrived earlier. */
  async readInTurn(path: string, options?: IReadOptions): Promise<INotebook> {
    const document = this._parts.documents.at(path);
    return this._forAgent(await this.readAsOwnerInTurn(document, options));
  }

  async readAsOwnerInTurn(
    document: Document,
    options?: IReadOptions
  ): Promise<INotebook> {
    await this._parts.holders.changesDone(document);
    return this.readAsOwner(document.path, options);
  }

  async readAsOwner(
    path: string,
    options: IReadOptions = {}
  ): Promise<INotebook> {
    const document = this._parts.documents.at(path);
    const { recent } = options;
    const { changeCount } = document;
    const unchanged =
      recent?.isSaved && this._changeCounts.get(recent) === changeCount
        ? recent
        : undefined;
    const notebook = await this._parts.holders.read<INotebook>(document, {
      ...this._job(document),
      skipsRoom: options.skipsRoom || !!unchanged,
      open: held => this._readHeld(held, document, options),
      stored: async () => unchanged ?? (await this._load(document)).value
    });
    this._changeCounts.set(notebook, changeCount);
    return notebook;
  }

  /**
   * Carries out a plan made from the notebook as it is, all or nothing. `makePlan`
   * is called again if the user changes the notebook in between.
   */
  async change<Plan extends INotebookPlan>(
    document: Document,
    makePlan: (notebook: INotebook) => Plan,
    outputsOf?: OutputsOf
  ): Promise<IChanged<Plan>> {
    if (!isNotebookPath(document.path)) {
      await this.read(document.path);
    }
    return this._parts.holders.change<IChanged<Plan>>(document, {
      ...this._job(document),
      open: async held => {
        const base = await this._readHeld(held, document, { outputsOf });
        return base && this._changeHeld(base, makePlan(base));
      },
      stored: async () => {
        const loaded = await this._load(document);
        return this._changeStored(loaded, makePlan(loaded.value));
      }
    });
  }

  /** Saves an open notebook. A closed one is saved already, and gives false. */
  async save(path: string, call: ICall): Promise<boolean> {
    if (!isNotebookPath(path)) {
      await this.read(path);
    }
    const document = this._parts.documents.at(path);
    // The unsaved work was in the first copy found, so no other will do.
    let first: string | undefined;
    const assertFirst = (id: string): void => {
      if (id !== (first ??= id)) {
        throw new ToolError(
          'ABORTED',
          'The user closed the document before this call saved it.'
        );
      }
    };
    return this._parts.holders.change(document, {
      ...this._job(document),
      open: async held => {
        const { documents, open } = held;
        assertFirst(open.id);
        const notebook = await this._readHeld(held, document, {});
        if (!notebook) {
          return undefined;
        }
        assertNoConflict(assertVisible(notebook));
        if (document.trouble) {
          throw new ToolError('CONFLICT', document.trouble);
        }
        await documents.assertSavable(open.id);
        call.assertStillAllowed();
        await documents.save(open.id, call.id);
        this._parts.unsavedEdits.noteSaved(document.path, open.id);
        return true;
      },
      stored: async () => {
        assertFirst('stored');
        assertVisible((await this._load(document)).value);
        return false;
      }
    });
  }

  /** Has one open copy take in its file. */
  async takeIn(
    document: Document,
    copyId: string,
    options?: ITakeInOptions
  ): Promise<IFileState> {
    const { follower, holders } = this._parts;
    const held = await holders.heldAs(document.path, copyId);
    return held?.open.kind === 'notebook'
      ? follower.takeIn(held, document, this._merger, options)
      : { conflicts: [] };
  }

  /** Takes in the ids and the user's runs of a notebook's copies, and lets go of closed ones. */
  async follow(document: Document): Promise<void> {
    const copies = await this._parts.holders.allHeld(document.path);
    for (const [id, { document: its }] of this._inWindows) {
      if (its === document && !copies.some(({ open }) => open.id === id)) {
        this._inWindows.delete(id);
      }
    }
    await Promise.all(
      copies.map(held =>
        this._inWindow(held, document).read(held.open, document)
      )
    );
  }

  /** With jupytext a text file is a notebook too, and can lack the levels of its pair. */
  private async _forAgent(notebook: INotebook): Promise<INotebook> {
    const { path, cells } = assertVisible(notebook);
    if (!isNotebookPath(path)) {
      const levels = [undefined, ...cells].map(cell =>
        accessOf(notebook, cell)
      );
      await this._parts.otherNames.assertLevels(path, levels);
    }
    return notebook;
  }

  private _job(
    document: Document
  ): Pick<IDocumentJob<unknown>, 'kind' | 'check'> {
    return { kind: 'notebook', check: () => this._load(document) };
  }

  private async _readHeld(
    held: IHeld,
    document: Document,
    { outputsOf, recent }: IReadOptions
  ): Promise<IHeldCopy | undefined> {
    const { follower, holders, unsavedEdits } = this._parts;
    const checkEdits = unsavedEdits.checker(document.path);
    const file = recent
      ? undefined
      : await follower.takeIn(held, document, this._merger);
    // Taking in a file changes what a copy says of itself.
    const now =
      file?.stat && !isSameFile(file.stat, held.open)
        ? await holders.heldAs(document.path, held.open.id)
        : undefined;
    const { open, copies, inRoom } = now ?? held;
    if (file?.stat && isSameFile(file.stat, open)) {
      // The window knows the levels of the file that it has in it.
      document.storedLevels = undefined;
    }
    const read = await this._inWindow(held, document).read(
      open,
      document,
      outputsOf
    );
    const copy = read && { ...read, heldBy: inRoom ? undefined : open.id };
    if (!copy || open.shared) {
      return copy && { ...copy, isSaved: inRoom, held };
    }
    const others = copies
      .flatMap(each => (each === open ? [] : (each.levels ?? [])))
      .concat(document.storedLevels ?? []);
    const otherLevels = strictestLevels(copy, open.levels ?? [], others);
    const conflictIds = file?.conflicts.map(({ cellId }) => cellId!);
    checkEdits(copy, open.edited ? undefined : open.modified);
    return { ...copy, otherLevels, conflictIds, held: now ?? held };
  }

  private async _changeHeld<Plan extends INotebookPlan>(
    base: IHeldCopy,
    plan: Plan
  ): Promise<IChanged<Plan> | undefined> {
    const { open, documents, inRoom } = base.held;
    const cells = withChanges(base.cells, plan.changes ?? []);
    if (changesAnything(plan)) {
      const operations = operationsOf(plan);
      const update = {
        since: base.version,
        operations,
        metadata: plan.metadata
      };
      if (!(await documents.updateNotebook(open.id, update))) {
        return undefined;
      }
      if (inRoom) {
        await documents.save(open.id);
        base.ids.remember(cells, open.modified ?? '');
      }
    }
    return {
      plan,
      notebook: { ...base, cells },
      saved: inRoom,
      held: base.held
    };
  }

  private async _changeStored<Plan extends INotebookPlan>(
    { stat, value: loaded, cached }: IStored<StoredNotebook>,
    plan: Plan
  ): Promise<IChanged<Plan>> {
    if (!changesAnything(plan)) {
      return { plan, notebook: loaded, saved: true };
    }
    const notebook = loaded.with(plan);
    const { path } = notebook;
    const written = await this._parts.files.replace(
      path,
      stat,
      { type: 'notebook', format: 'json', content: notebook.toJSON() },
      cached
    );
    notebook.document.writtenAt = written.last_modified;
    notebook.ids.remember(notebook.cells, written.last_modified);
    this._cache.set(path, written, notebook);
    this._changeCounts.set(notebook, notebook.document.changeCount);
    this._catchUp(notebook.document).catch(() => undefined);
    return { plan, notebook, saved: true };
  }

  /** A window that opened it during a write may have loaded the file as it was before. */
  private async _catchUp(document: Document): Promise<void> {
    for (const { id } of await this._parts.holders.copiesOf(document.path)) {
      await this.takeIn(document, id);
    }
  }

  private _inWindow(held: IHeld, document: Document): WindowNotebook {
    const { id } = held.open;
    const notebook =
      this._inWindows.get(id)?.notebook ??
      new WindowNotebook(held.documents, (document, runs) =>
        this._recordUserRuns(document, runs)
      );
    this._inWindows.delete(id);
    if (!held.inRoom) {
      this._inWindows.set(id, { document, notebook });
    }
    if (this._inWindows.size > MOST_WINDOW_NOTEBOOKS) {
      this._inWindows.delete([...this._inWindows.keys()][0]);
    }
    return notebook;
  }

  private _recordUserRuns(document: Document, runs: IUserRun[]): void {
    const { activity } = this._parts;
    for (const { cellId, hash, isNew, status, kernelId } of runs) {
      document.ranIn(kernelId);
      if (isNew) {
        activity.recordRun(document.path, cellId, hash);
      }
      activity.recordOutcome(document.path, cellId, status);
    }
  }

  private async _load(document: Document): Promise<IStored<StoredNotebook>> {
    const { path } = document;
    const { files } = this._parts;
    const checkEdits = this._parts.unsavedEdits.checker(path);
    const stat = await files.statDocument(path);
    if (stat.type !== 'notebook' && !isNotebookPath(path)) {
      throw invalid(
        `"${path}" is not a notebook. Use read_file and write_file.`
      );
    }
    if (this._cache.last(path)?.value.document !== document) {
      this._cache.delete(path);
    }
    const stored = await this._cache.get(path, stat, async () => {
      const json = await fetchNotebook(files.storage, path);
      return StoredNotebook.load(document, json, stat.last_modified);
    });
    checkEdits(stored.value, stat.last_modified);
    return stored;
  }

  private _cache = new StoredCache<StoredNotebook>();
  /** What its document's `changeCount` was when a notebook was read. */
  private _changeCounts = new WeakMap<INotebook, number>();
  private _inWindows = new Map<
    string,
    { document: Document; notebook: WindowNotebook }
  >();
  private _merger: NotebookMerger;
}

function changesAnything(plan: INotebookPlan): boolean {
  return !!(plan.changes?.length || plan.executions?.length || plan.metadata);
}
