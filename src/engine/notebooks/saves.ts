import type { IChange } from '../activity/change';
import { KeyedQueue, within } from '../core/async';
import type { Fields } from '../core/errors';
import { messageOf } from '../core/errors';
import type { Document, Documents } from '../documents/document';
import type { Holders, IHeld } from '../documents/holders';
import type { ICall } from '../ports/call';
import type { Notebooks } from './notebooks';
import type { UnsavedEdits } from './unsavedEdits';

/** A call waits no longer for the save of a very large notebook. */
const LONGEST_MS = 10_000;
/** A run that ends within this time shares one save with its edit. */
const RUN_MS = 250;
/** Each further attempt follows a write from outside. */
const MOST_ATTEMPTS = 3;

export interface ISaved {
  saved: boolean;
  /** Why not, unless the owner's settings or the notebook's other notes say so. */
  note?: string;
}

/** What became of a change, as `Notebooks.change` gives it. */
interface IMade {
  saved: boolean;
  /** The window's copy that has it. */
  held?: IHeld;
}

export interface ISavesParts {
  documents: Documents;
  holders: Holders;
  /** Whether the owner lets agents save. */
  maySave(): boolean;
  notebooks: Notebooks;
  unsavedEdits: UnsavedEdits;
}

/** Saves open notebooks after agents' work, and tells an agent what was not saved. Nothing here rejects. */
export class Saves {
  constructor(private _parts: ISavesParts) {}

  /** Gives whether the edit is in storage. */
  async afterEdit(
    document: Document,
    made: IMade,
    call: ICall,
    changes: readonly IChange[]
  ): Promise<boolean> {
    const { saved, note } = await this.afterChange(document, made);
    this._noteUnsaved(document, made, call, saved ? [] : changes);
    this._notes.set(call, note);
    return saved;
  }

  /** For an edit whose call goes on to run cells, and so need not wait. */
  beforeRun(
    document: Document,
    made: IMade,
    call: ICall,
    changes: readonly IChange[]
  ): void {
    const id = made.held?.open.id;
    if (id) {
      this._noteUnsaved(document, made, call, changes);
      this._edits.set(call, made);
      clearTimeout(this._timers.get(id));
      const save = (): void => void this.afterChange(document, made);
      this._timers.set(id, setTimeout(save, RUN_MS));
    }
  }

  /** Saves the copy that holds a notebook. Gives nothing if no window does. */
  async afterRun(document: Document, call: ICall): Promise<ISaved | undefined> {
    const { holders, unsavedEdits } = this._parts;
    const [held] = await holders.allHeld(document.path).catch(() => []);
    const edit = this._edits.get(call);
    const editedIn = edit?.held?.open.id;
    // The call's own edit is in a copy that no longer holds the notebook.
    const isElsewhere =
      editedIn !== held?.open.id && unsavedEdits.has(document.path, editedIn);
    const first = isElsewhere && (await this.afterChange(document, edit!));
    const then =
      held && (await this.afterChange(document, { saved: false, held }));
    return first && !first.saved ? first : then;
  }

  async afterChange(
    document: Document,
    { saved, held }: IMade
  ): Promise<ISaved> {
    if (!held || held.open.shared) {
      return { saved };
    }
    const note = 'It is still being saved.';
    const saving = this._shared(document, held);
    return (await within(saving, LONGEST_MS)) ?? { saved: false, note };
  }

  /** A call's result, with what its agent must know of the state of its document. */
  withNotes(result: Fields, call: ICall, path = ''): Fields {
    const { documents, unsavedEdits } = this._parts;
    if (!documents.has(path)) {
      return result;
    }
    const { ids, trouble } = documents.at(path);
    const lost = unsavedEdits.takeLost(path, call).map(id => ids.shorten(id));
    const notes = [
      lost.length && lostNote(lost),
      result.success && trouble,
      this._notes.get(call)
    ].filter(Boolean);
    const note = [result.note, ...notes].filter(Boolean).join(' ');
    return notes.length ? { ...result, note } : result;
  }

  private _noteUnsaved(
    { path }: Document,
    { held }: IMade,
    call: ICall,
    changes: readonly IChange[]
  ): void {
    if (held && !held.open.shared && changes.length) {
      this._parts.unsavedEdits.add(path, held.open, call, changes);
    }
  }

  /** All that asks before a save begins shares it. */
  private _shared(document: Document, held: IHeld): Promise<ISaved> {
    const { id } = held.open;
    const saving =
      this._waiting.get(id) ??
      this._turns.run(id, async () => {
        await this._parts.holders.changesDone(document);
        this._waiting.delete(id);
        clearTimeout(this._timers.get(id));
        this._timers.delete(id);
        return this._save(document, held).catch(notSaved);
      });
    this._waiting.set(id, saving);
    return saving;
  }

  private async _save(document: Document, held: IHeld): Promise<ISaved> {
    const { notebooks, unsavedEdits } = this._parts;
    const { documents, open } = held;
    if (!this._parts.maySave()) {
      return { saved: false };
    }
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const outcome = await documents.autosave(open.id);
      if (outcome === 'saved') {
        unsavedEdits.noteSaved(document.path, open.id);
        return { saved: true };
      }
      if (outcome === 'usersEdits') {
        return notSaved('The user has unsaved edits, and autosave is off.');
      }
      const { conflicts, trouble } = await notebooks.takeIn(document, open.id, {
        checksHash: true
      });
      if (trouble) {
        return { saved: false };
      }
      if (conflicts.length) {
        return notSaved(
          'The file has changed in the same lines, and the page asks the user which to keep.'
        );
      }
    }
    return notSaved('The file keeps changing in storage.');
  }

  private _edits = new WeakMap<ICall, IMade>();
  private _notes = new WeakMap<ICall, string | undefined>();
  private _timers = new Map<string, ReturnType<typeof setTimeout>>();
  private _turns = new KeyedQueue();
  private _waiting = new Map<string, Promise<ISaved>>();
}

function notSaved(cause: unknown): ISaved {
  return { saved: false, note: `It was not saved. ${messageOf(cause)}` };
}

function lostNote(ids: string[]): string {
  const more = ids.length > 5 ? ` and ${ids.length - 5} more` : '';
  return `Your unsaved edits to these cells are lost, as the notebook was closed, reloaded or changed back: ${ids.slice(0, 5).join(', ')}${more}.`;
}
