import type { Activity } from '../activity/activity';
import { within } from '../core/async';
import { invalid, ToolError } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import type { Document, Documents } from '../documents/document';
import type { Holders, IDocumentJob, IHeld } from '../documents/holders';
import { ACCESS_KEY } from '../guardrails/access';
import type { OtherNames } from '../guardrails/otherNames';
import type { ICall } from '../ports/call';
import type { ILevels, IOpenDocument, IUserRun } from '../ports/documents';
import type { Files } from '../storage/files';
import { versionOf } from '../storage/files';
import type { IStored } from '../storage/storedCache';
import { StoredCache } from '../storage/storedCache';
import { JsonCell } from './cell';
import { operationsOf } from './cellOperations';
import { withChanges } from './draft';
import { levelsIn, strictestLevels } from './levels';
import type { INotebook, INotebookPlan, OutputsOf } from './notebook';
import { accessOf, assertVisible } from './notebook';
import { fetchNotebook } from './notebookFile';
import { StoredNotebook } from './storedNotebook';
import type { IWindowCopy } from './windowNotebook';
import { WindowNotebook } from './windowNotebook';

/** An open notebook can still be read while the server does not answer. */
const STAT_MS = 2000;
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
}

export interface INotebookParts {
  activity: Activity;
  documents: Documents;
  files: Files;
  holders: Holders;
  otherNames: OtherNames;
}

/** Reads, changes and saves notebooks, whoever holds them. */
export class Notebooks {
  constructor(private _parts: INotebookParts) {}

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
        return base && this._changeHeld(held, base, makePlan(base));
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
        const [notebook, savable] = await Promise.allSettled([
          this._readHeld(held, document, {}),
          documents.assertSavable(open.id)
        ]);
        if (!valueOf(notebook)) {
          return undefined;
        }
        assertVisible(valueOf(notebook)!);
        valueOf(savable);
        call.assertStillAllowed();
        await documents.save(open.id, call.id);
        return true;
      },
      stored: async () => {
        assertFirst('stored');
        assertVisible((await this._load(document)).value);
        return false;
      }
    });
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
  ): Promise<IWindowCopy | undefined> {
    const { open, copies, inRoom } = held;
    // Every copy of a shared document is the same one, and the file follows it.
    if (!open.shared && !recent) {
      await this._noteStoredLevels(document, open);
    }
    const copy = await this._inWindow(held, document).read(
      open,
      document,
      outputsOf
    );
    if (!copy || open.shared) {
      return copy && { ...copy, isSaved: inRoom };
    }
    const others = copies
      .flatMap(each => (each === open ? [] : (each.levels ?? [])))
      .concat(document.storedLevels?.levels ?? []);
    const otherLevels = strictestLevels(copy, open.levels ?? [], others);
    return { ...copy, otherLevels };
  }

  private async _changeHeld<Plan extends INotebookPlan>(
    { open, documents, inRoom }: IHeld,
    base: IWindowCopy,
    plan: Plan
  ): Promise<IChanged<Plan> | undefined> {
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
    return { plan, notebook: { ...base, cells }, saved: inRoom };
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
    notebook.ids.remember(notebook.cells, written.last_modified);
    this._cache.set(path, written, notebook);
    this._changeCounts.set(notebook, notebook.document.changeCount);
    return { plan, notebook, saved: true };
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

  /** If the file cannot be read just now, the levels that it last had still hold. */
  private async _noteStoredLevels(
    document: Document,
    { modified }: IOpenDocument
  ): Promise<void> {
    const finding = this._parts.files.find(document.path);
    const stat = await within(finding, STAT_MS).catch(() => undefined);
    if (stat && stat.last_modified === modified) {
      // The window knows the levels of the file that it loaded or saved.
      document.storedLevels = undefined;
    } else if (stat && versionOf(stat) !== document.storedLevels?.version) {
      const levels = await this._fetchLevels(document).catch(() => undefined);
      if (levels) {
        document.storedLevels = { version: versionOf(stat), levels };
      }
    }
  }

  private async _fetchLevels({ path }: Document): Promise<ILevels> {
    const json = await fetchNotebook(this._parts.files.storage, path);
    const cells = json.cells.map(cell => new JsonCell(cell.id as string, cell));
    return levelsIn(json.metadata?.[ACCESS_KEY], cells);
  }

  private async _load(document: Document): Promise<IStored<StoredNotebook>> {
    const { path } = document;
    const { files } = this._parts;
    const stat = await files.statDocument(path);
    if (stat.type !== 'notebook' && !isNotebookPath(path)) {
      throw invalid(
        `"${path}" is not a notebook. Use read_file and write_file.`
      );
    }
    if (this._cache.last(path)?.value.document !== document) {
      this._cache.delete(path);
    }
    return this._cache.get(path, stat, async () => {
      const json = await fetchNotebook(files.storage, path);
      return StoredNotebook.load(document, json, stat.last_modified);
    });
  }

  private _cache = new StoredCache<StoredNotebook>();
  /** What its document's `changeCount` was when a notebook was read. */
  private _changeCounts = new WeakMap<INotebook, number>();
  private _inWindows = new Map<
    string,
    { document: Document; notebook: WindowNotebook }
  >();
}

function changesAnything(plan: INotebookPlan): boolean {
  return !!(plan.changes?.length || plan.executions?.length || plan.metadata);
}

function valueOf<T>(settled: PromiseSettledResult<T>): T {
  if (settled.status === 'rejected') {
    throw settled.reason;
  }
  return settled.value;
}
