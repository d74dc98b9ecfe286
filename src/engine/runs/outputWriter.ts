import { ignore, messageOf } from '../core/errors';
import type { Document } from '../documents/document';
import type { Holders } from '../documents/holders';
import type { ICell } from '../notebooks/cell';
import type { INotebook, INotebookPlan } from '../notebooks/notebook';
import { accessOf } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { ISaved, Saves } from '../notebooks/saves';
import type { IExecution, IOpenDocument } from '../ports/documents';
import type { Presence } from './presence';
import type { IWhereabouts } from './route';

/** Quick cells share one save; a slow run still saves as it goes. */
const SAVE_AFTER_MS = 1000;
/** The server does nothing else while it saves, so that gets a tenth of the time at most. */
const REST_FOR_EACH_MS = 9;
/** Of cells whose window has gone, and may never come back. */
const MOST_OWED = 20;

export interface ICellOutputs extends IWhereabouts {
  cellId: string;
  /** The source that ran. */
  source: string;
  execution: IExecution;
  /** Access levels bind only agents. */
  byUser?: boolean;
}

export interface IStored {
  saved: boolean;
  /** Why something was not stored. */
  note?: string;
  /** What came of saving the window that holds the notebook. */
  saving?: ISaved;
}

/** Has the window that holds the notebook save it. */
type Save = () => Promise<ISaved | undefined>;

export interface IWriterParts {
  holders: Holders;
  notebooks: Notebooks;
  presence: Presence;
  saves: Saves;
}

/** Outputs on their way to the file. */
export interface IEntry extends ICellOutputs {
  /** A later cell updated a display; that is void once the cell has run again. */
  isUpdate?: boolean;
  /** Its run is over, so it is let go once it is in the notebook. */
  isLate?: boolean;
  state: 'waiting' | 'shown' | 'saved' | 'unfit';
}

/** The one `OutputWriter` of each notebook. */
export class OutputWriters {
  constructor(private _parts: IWriterParts) {}

  of(document: Document): OutputWriter {
    const writer =
      this._all.get(document) ?? new OutputWriter(this._parts, document);
    this._all.set(document, writer);
    return writer;
  }

  private _all = new WeakMap<Document, OutputWriter>();
}

/**
 * Brings a notebook's outputs to its holder and its file, a few at a time. Each is
 * kept until it is saved, since the window that has it can go at any moment.
 */
export class OutputWriter {
  constructor(
    private _parts: IWriterParts,
    private _document: Document
  ) {}

  /** Replaces what an earlier run, or this one, has left for the cell. */
  put(cell: ICellOutputs): IEntry {
    const entry: IEntry = {
      ...cell,
      state: cell.shownIn ? 'shown' : 'waiting'
    };
    this.forget(cell.cellId);
    this._entries.set(cell.cellId, entry);
    if (cell.takenFrom) {
      this._owed = [...this._owed.slice(1 - MOST_OWED), entry];
    }
    this._saveSoon();
    return entry;
  }

  /** A later cell has updated a display among these outputs. */
  update(entry: IEntry, outputs: IExecution['outputs']): void {
    const waiting = this._entries.get(entry.cellId) ?? entry;
    // Each run of the cell may have that display, and the latest hears of it last.
    if (waiting === entry || waiting.isUpdate) {
      entry.execution = { ...entry.execution, outputs };
      entry.isUpdate ||= entry.state !== 'waiting';
      this._putBack(entry);
      this._saveSoon();
    }
  }

  /** The cell is being run again. */
  forget(cellId: string): void {
    this._entries.delete(cellId);
    this._owed = this._owed.filter(each => each.cellId !== cellId);
  }

  /** A window has taken in more output by itself. */
  noteShownOutput(): void {
    this._hasShownOutput = true;
    this._saveSoon();
  }

  /** Brings a window that has just come, or come back, up to date. */
  async followHolder(): Promise<void> {
    if (this._entries.size || this._owed.length) {
      const holder = await this._holder();
      this._repay(holder);
      if (
        [...this._entries.values()].some(each => isMissing(each, holder?.id))
      ) {
        await this._flush();
      }
    }
  }

  /** Stores what is left of a run that is over. */
  async finish(entries: IEntry[], save?: Save): Promise<IStored> {
    const isKept = (entry: IEntry): boolean =>
      this._entries.get(entry.cellId) === entry;
    const saving = await this._flush(save);
    const left = entries.filter(isKept);
    left.forEach(({ cellId }) => this._entries.delete(cellId));
    if (left.some(({ state }) => state === 'waiting')) {
      return { saved: false, note: `Outputs were not saved. ${this._failure}` };
    }
    const unfit = entries.filter(({ state }) => state === 'unfit');
    if (unfit.length) {
      const { ids } = this._document;
      const cells = unfit.map(({ cellId }) => ids.shorten(cellId)).join(', ');
      const note = `These cells changed during the run, so their outputs were not stored: ${cells}.`;
      return { saved: false, note };
    }
    return { saved: left.length === 0, saving };
  }

  private _saveSoon(): void {
    this._isDue = true;
    if (!this._flushes) {
      const wait = Math.max(SAVE_AFTER_MS, this._restsUntil - Date.now());
      this._timer ??= setTimeout(() => void this._flush(), wait);
    }
  }

  private _putBack(entry: IEntry): void {
    entry.isLate ||= this._entries.get(entry.cellId) !== entry;
    entry.state = 'waiting';
    this._entries.set(entry.cellId, entry);
  }

  /** A window that was away has missed outputs of the cells that it sent. */
  private _repay(holder?: IOpenDocument): void {
    this._owed
      .filter(({ takenFrom }) => takenFrom === holder?.id)
      .forEach(entry => this._putBack(entry));
  }

  private async _holder(): Promise<IOpenDocument | undefined> {
    const copies = await this._parts.holders.copiesOf(this._document.path);
    return copies.find(each => each.kind === 'notebook');
  }

  private _flush(
    save: Save = () => this._saveIfChanged()
  ): Promise<ISaved | undefined> {
    clearTimeout(this._timer);
    this._timer = undefined;
    this._flushes++;
    return (this._flushing = this._flushing.then(async () => {
      const start = Date.now();
      this._isDue = false;
      const saving = await this._storeDespiteLoss(save).catch(error => {
        // They stay waiting, and the next save takes them too.
        this._failure = messageOf(error);
        return undefined;
      });
      this._restsUntil = Date.now() + (Date.now() - start) * REST_FOR_EACH_MS;
      if (--this._flushes === 0 && this._isDue) {
        this._saveSoon();
      }
      return saving;
    }));
  }

  private async _storeDespiteLoss(save: Save): Promise<ISaved | undefined> {
    const { presence } = this._parts;
    const holder = await this._holder();
    this._repay(holder);
    const storing = presence.during(holder, this._storeAndSave(holder, save));
    const saving = await storing.catch(() => ({ saved: false }));
    const isLost =
      holder && saving?.saved === false && (await presence.isLost(holder));
    return isLost ? this._storeAndSave(await this._holder(), save) : storing;
  }

  private async _storeAndSave(
    holder: IOpenDocument | undefined,
    save: Save
  ): Promise<ISaved | undefined> {
    await this._store(holder);
    // It may have opened just now.
    const now = await this._holder();
    const shown = [...this._entries.values()].filter(
      each => !isMissing(each, now?.id)
    );
    const saving = now && (await save());
    for (const entry of saving?.saved ? shown : []) {
      if (entry.state === 'shown') {
        entry.state = 'saved';
        this._letGo(entry);
      }
    }
    // A window that went between the two has left its outputs to the file.
    if (holder && !saving && !(await this._holder())) {
      await this._store();
    }
    return saving;
  }

  private async _saveIfChanged(): Promise<ISaved | undefined> {
    const { holders, saves } = this._parts;
    const [held] = await holders.allHeld(this._document.path);
    const entries = [...this._entries.values()];
    const isChanged =
      this._hasShownOutput || entries.some(e => e.state === 'shown');
    this._hasShownOutput = false;
    return held && isChanged
      ? saves.afterChange(this._document, { saved: false, held })
      : undefined;
  }

  private _letGo(entry: IEntry): void {
    const { cellId, execution } = entry;
    if (!execution.isRunning && this._entries.get(cellId) === entry) {
      this._entries.delete(cellId);
    }
  }

  private async _store(holder?: IOpenDocument): Promise<void> {
    const entries = [...this._entries.values()];
    if (!entries.some(each => isMissing(each, holder?.id))) {
      return;
    }
    const executions = entries.map(({ execution }) => execution);
    const store = (): ReturnType<Notebooks['change']> =>
      this._parts.notebooks.change(this._document, live =>
        planOutputs(live, entries)
      );
    // A conflict means that the file changed just then, so look again.
    const { plan, notebook, saved } =
      (await store().catch(ignore('CONFLICT'))) ?? (await store());
    const placed = new Set(plan.executions?.map(({ id }) => id));
    for (const [index, entry] of entries.entries()) {
      if (entry.execution !== executions[index]) {
        continue;
      }
      const fits =
        placed.has(entry.cellId) || !isMissing(entry, notebook.heldBy);
      entry.state = fits ? (saved ? 'saved' : 'shown') : 'unfit';
      entry.shownIn = notebook.heldBy;
      if (entry.takenFrom === notebook.heldBy) {
        this._owed = this._owed.filter(each => each !== entry);
      }
      if (entry.state !== 'shown' || entry.isLate) {
        this._letGo(entry);
      }
    }
  }

  private _entries = new Map<string, IEntry>();
  private _failure = '';
  private _flushes = 0;
  private _flushing: Promise<ISaved | undefined> = Promise.resolve(undefined);
  private _hasShownOutput = false;
  private _isDue = false;
  private _owed: IEntry[] = [];
  private _restsUntil = 0;
  private _timer?: ReturnType<typeof setTimeout>;
}

/** Whether the copy with this id, or else the file, has yet to be given these outputs. */
function isMissing({ state, shownIn }: IEntry, holderId?: string): boolean {
  return state === 'waiting' || shownIn !== holderId;
}

/** A cell that has never run, and has printed nothing yet, is not worth a save. */
function isBlankAlready(
  { execution }: IEntry,
  { heldBy }: INotebook,
  { executionCount }: ICell
): boolean {
  const isBlank = !!execution.isRunning && execution.outputs.length === 0;
  return isBlank && !heldBy && executionCount === null;
}

/** Outputs go only to the cell that made them, and only while it has the source that ran. */
function planOutputs(notebook: INotebook, entries: IEntry[]): INotebookPlan {
  const byId = new Map(entries.map(each => [each.cellId, each]));
  const executions = notebook.cells.flatMap((cell, index) => {
    const made = byId.get(cell.id);
    const fits =
      made &&
      isMissing(made, notebook.heldBy) &&
      !isBlankAlready(made, notebook, cell) &&
      cell.type === 'code' &&
      cell.source === made.source &&
      (made.byUser ?? accessOf(notebook, cell) === 'write') &&
      (!made.isUpdate || cell.executionCount === made.execution.executionCount);
    return fits ? { id: cell.id, index, execution: made.execution } : [];
  });
  return { executions };
}
