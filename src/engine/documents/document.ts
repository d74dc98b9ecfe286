import { isWithin, movedPath } from '../core/paths';
import type { ICall } from '../ports/call';
import type { ILevels, RunState } from '../ports/documents';
import type { IState } from '../ports/state';
import { CellIds } from './cellIds';
import { idMemory } from './idMemory';
import { ReadLedger } from './readLedger';
import { SeenTexts } from './seenTexts';

/** An agent that has been forgotten has seen nothing, which is safe. */
const MOST_AGENTS = 20;

export interface IQueuedCell {
  state: RunState;
}

/** What the engine knows of one notebook or text file, open or closed. It follows renames. */
export class Document {
  constructor(
    public path: string,
    state: IState
  ) {
    this.ids = new CellIds(idMemory(state, () => this.path));
  }

  readonly ids: CellIds;
  /** By cell id, the agents' runs of it that are not over. */
  readonly queued = new Map<string, Set<IQueuedCell>>();
  /** How many times the engine has set out to change it. */
  changeCount = 0;
  /** Of the file, as last read while a window had an older copy. */
  storedLevels?: ILevels;
  /** When the engine last wrote its file. */
  writtenAt?: string;
  /** Why the copy that holds it does not follow its file. */
  trouble?: string;
  /** The kernels that its cells or loose code have run in, the latest last. */
  readonly kernelIds = new Set<string>();

  /** Counts a cell as queued until the returned function is called. */
  queue(cellId: string, run: IQueuedCell): () => void {
    const runs = this.queued.get(cellId) ?? new Set();
    this.queued.set(cellId, runs.add(run));
    return () => {
      if (runs.delete(run) && runs.size === 0) {
        this.queued.delete(cellId);
      }
    };
  }

  ranIn(kernelId: string): void {
    this.kernelIds.delete(kernelId);
    this.kernelIds.add(kernelId);
  }

  seenBy(call: ICall): SeenTexts {
    const ledgers = this._ledgers;
    const ledger = ledgers.get(call.agentId) ?? new ReadLedger();
    ledgers.delete(call.agentId);
    ledgers.set(call.agentId, ledger);
    if (ledgers.size > MOST_AGENTS) {
      ledgers.delete([...ledgers.keys()][0]);
    }
    return new SeenTexts(ledger, call);
  }

  private _ledgers = new Map<string, ReadLedger>();
}

/** One `Document` for each path that a call has named. */
export class Documents {
  constructor(private _state: IState) {}

  at(path: string): Document {
    const document = this._all.get(path) ?? new Document(path, this._state);
    this._all.set(path, document);
    return document;
  }

  has(path: string): boolean {
    return this._all.has(path);
  }

  rename(oldPath: string, newPath: string): void {
    for (const document of [...this._all.values()]) {
      if (isWithin(document.path, oldPath)) {
        this._all.delete(document.path);
        document.path = movedPath(document.path, oldPath, newPath);
        this._all.set(document.path, document);
      }
    }
  }

  private _all = new Map<string, Document>();
}
