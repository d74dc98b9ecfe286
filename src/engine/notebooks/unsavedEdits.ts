import type { IChange } from '../activity/change';
import { moveKeys } from '../core/paths';
import { digest } from '../core/text';
import type { ICall } from '../ports/call';
import type { IOpenDocument } from '../ports/documents';
import type { IState } from '../ports/state';
import type { ICell } from './cell';
import { JsonCell, tagsOf } from './cell';
import type { INotebook } from './notebook';

const KEY = 'unsaved';
/** These keep the record well inside the quota that a page shares with Jupyter. */
const MOST_NOTEBOOKS = 20;
const MOST_CELLS = 100;

/** An agent's changes to one cell since the last save. It holds no text. */
interface IUnsaved {
  author: string;
  id: string;
  /** The cell before and after them, or '' where there was none. */
  before: string;
  after: string;
  /** The cell that it stood below, if it was moved. */
  wasBelow?: string;
  /** The open copy that has them. */
  copyId: string;
  /** When the file that lacks them was written. */
  modified?: string;
  isLost?: boolean;
}

/**
 * Edits that were answered with `saved: false`, so that their agent can be told
 * if they are lost. It outlasts the engine, which may end with the same page.
 */
export class UnsavedEdits {
  constructor(private _state: IState) {}

  add(
    path: string,
    { id: copyId, modified }: IOpenDocument,
    call: ICall,
    changes: readonly IChange[]
  ): void {
    const author = authorOf(call);
    const edits = [...(this._all.get(path) ?? [])];
    for (const { id, before, after, previousId = '' } of changes) {
      const [old, next] = [before, after].map(
        placed => (placed && stateOf(new JsonCell(id, placed.cell))) ?? ''
      );
      const moved = before && after && before.index !== after.index;
      const at = edits.findIndex(
        edit => edit.id === id && edit.author === author && !edit.isLost
      );
      const [earlier] = at < 0 ? [] : edits.splice(at, 1);
      edits.push({
        author,
        id,
        before: earlier?.before ?? old,
        after: next,
        wasBelow: earlier?.wasBelow ?? (moved ? previousId : undefined),
        copyId,
        modified
      });
    }
    this._set(path, edits.slice(-MOST_CELLS));
  }

  has(path: string, copyId?: string): boolean {
    return !!this._all.get(path)?.some(edit => edit.copyId === copyId);
  }

  /** That copy has been saved. */
  noteSaved(path: string, copyId: string): void {
    this._keep(path, edit => edit.isLost || edit.copyId !== copyId);
  }

  /**
   * Call this before a read, and what it gives with the outcome, so that an
   * edit made meanwhile is not missed in an older copy. `storedAt` is the time
   * of the file, if the notebook is just as that has it.
   */
  checker(path: string): (notebook: INotebook, storedAt?: string) => void {
    const earlier = new Set(this._all.get(path));
    return ({ cells }, storedAt) =>
      this._keep(path, edit => {
        if (!earlier.has(edit)) {
          return true;
        }
        const index = cells.findIndex(({ id }) => id === edit.id);
        const now = index < 0 ? '' : stateOf(cells[index]);
        const isBack =
          index >= 0 && (cells[index - 1]?.id ?? '') === edit.wasBelow;
        // Once the file has been written, any other text may be built on the edit.
        const mayBeGone =
          edit.isLost || now === edit.before || storedAt === edit.modified;
        edit.isLost = mayBeGone && (now !== edit.after || isBack);
        return edit.isLost || !storedAt;
      });
  }

  /** The ids of the cells in which this agent's edits were lost. Each is given once. */
  takeLost(path: string, call: ICall): string[] {
    const isLost = (edit: IUnsaved): boolean =>
      !!edit.isLost && edit.author === authorOf(call);
    const lost = this._all.get(path)?.filter(isLost) ?? [];
    this._keep(path, edit => !isLost(edit));
    return lost.map(({ id }) => id);
  }

  rename(oldPath: string, newPath: string): void {
    moveKeys(this._all, oldPath, newPath);
    this._remember();
  }

  private _keep(path: string, test: (edit: IUnsaved) => boolean): void {
    const edits = this._all.get(path) ?? [];
    const kept = edits.filter(test);
    if (kept.length < edits.length) {
      this._set(path, kept);
    }
  }

  private _set(path: string, edits: IUnsaved[]): void {
    this._all.delete(path);
    if (edits.length) {
      this._all.set(path, edits);
    }
    this._remember();
  }

  private _remember(): void {
    this._state.remember(KEY, [...this._all].slice(-MOST_NOTEBOOKS));
  }

  private get _all(): Map<string, IUnsaved[]> {
    return (this._edits ??= new Map(
      (this._state.recall(KEY) ?? []) as [string, IUnsaved[]][]
    ));
  }

  private _edits?: Map<string, IUnsaved[]>;
}

/** An agent that calls through WebMCP has another id after a reload. */
function authorOf({ agent, agentId, isAnonymous }: ICall): string {
  return isAnonymous ? agent : agentId;
}

function stateOf(cell: ICell): string {
  const { type, source, executionCount } = cell;
  return digest(JSON.stringify([type, source, tagsOf(cell), executionCount]));
}
