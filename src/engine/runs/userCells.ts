import type { Activity } from '../activity/activity';
import { delay, KeyedQueue } from '../core/async';
import type { Document, Documents } from '../documents/document';
import type { IKernel, Kernels } from '../kernels/kernels';
import type { IOpenDocument } from '../ports/documents';
import type { IUserCellEvent } from '../ports/kernels';
import { writeAsTheyCome } from './liveOutputs';
import type { OutputWriters } from './outputWriter';
import { statusOf } from './outcome';
import type { Presence } from './presence';

const LOOK_MS = 1000;
/** Calls come in bursts, and none waits for this. */
const AFTER_CALL_MS = 100;

export interface IUserCellsParts {
  activity: Activity;
  documents: Documents;
  keepAlive(): () => void;
  kernels: Kernels;
  presence: Presence;
  writers: OutputWriters;
}

/** The kernel of one open notebook, as the engine listens to it. */
interface IWatch {
  id: string;
  document: Document;
  open: IOpenDocument;
  own: IKernel;
  /** By message id, the user's cells that the window has not seen through. */
  cells: Map<string, IUserCellEvent>;
  /** Settles once the cells taken over so far are stored. */
  takingOver: Promise<void>;
}

/**
 * Keeps the output of the user's own cells when their page goes, in notebooks that
 * an agent has worked in. It stays with a kernel only as long as that page does,
 * which prevents culling anyway, and until those cells are over.
 */
export class UserCells {
  constructor(private _parts: IUserCellsParts) {}

  /** Listens to the kernels of the notebooks that have come to need it. */
  watchSoon(): void {
    this._timer ??= setTimeout(() => {
      this._timer = undefined;
      this._inTurn(() => this._watchAll(false));
    }, AFTER_CALL_MS);
  }

  watchNewKernels(): void {
    this._inTurn(() => this._watchAll(true));
  }

  notify(event: IUserCellEvent): void {
    this._inTurn(async () => {
      const { connection, messageId, state } = event;
      const watch = this._watches.get(connection);
      if (watch && state === 'sent') {
        this._sent(watch, event);
      } else if (watch && state === 'cutOff') {
        this._takeOver(watch, messageId);
      } else if (watch?.cells.delete(messageId)) {
        await watch.own.connections.dismiss(watch.id, messageId);
      }
    });
  }

  private _inTurn(job: () => Promise<void>): void {
    this._turns.run('', job).catch(() => undefined);
  }

  private _sent({ cells, document }: IWatch, event: IUserCellEvent): void {
    cells.set(event.messageId, event);
    this._parts.writers.of(document).forget(event.cellId);
  }

  /** `again`: a notebook that is watched may have another kernel by now. */
  private async _watchAll(again: boolean): Promise<void> {
    const { documents, presence } = this._parts;
    const watched = [...this._watches.values()].map(({ open }) => open.id);
    const copies = (await presence.windows.documents()).filter(
      ({ id, kind, path, windowId }) =>
        kind === 'notebook' &&
        documents.has(path) &&
        (again || !watched.includes(id)) &&
        !presence.isOwnPage(windowId)
    );
    await Promise.allSettled(copies.map(open => this._watch(open)));
  }

  private async _watch(open: IOpenDocument): Promise<void> {
    const { documents, kernels } = this._parts;
    const shown = await kernels.shownIn(open, { ifKnown: true });
    const isNew = shown && !this._watches.has(shown.connection);
    const own = isNew && (await kernels.beside(shown));
    if (own) {
      const watch: IWatch = {
        id: `user/${++this._lastId}`,
        document: documents.at(open.path),
        open,
        own,
        cells: new Map(),
        takingOver: Promise.resolve()
      };
      this._watches.set(shown.connection, watch);
      own.connections.begin(own.connection, watch.id).catch(() => undefined);
      own.connections.record(watch.id).catch(() => undefined);
      void this._whenClosed(watch).then(async () => {
        this._watches.delete(shown.connection);
        await watch.takingOver;
        await own.connections.end(watch.id);
      });
    }
  }

  /** A frozen window keeps its watch, as it may come back. */
  private async _whenClosed(watch: IWatch): Promise<void> {
    const { presence } = this._parts;
    const { cells, open } = watch;
    for (let isOpen = true; isOpen;) {
      await delay(LOOK_MS);
      isOpen = await presence.isOpen(open).catch(() => false);
      if (cells.size && (await presence.isLost(open).catch(() => true))) {
        [...cells.keys()].forEach(id => this._takeOver(watch, id));
      }
    }
  }

  private _takeOver(watch: IWatch, messageId: string): void {
    const cell = watch.cells.get(messageId);
    if (cell) {
      watch.cells.delete(messageId);
      const release = this._parts.keepAlive();
      watch.takingOver = watch.takingOver
        .then(() => this._follow(watch, cell))
        .catch(() => undefined)
        .finally(release);
    }
  }

  private async _follow(
    { document, open, own }: IWatch,
    { cellId, code, messageId }: IUserCellEvent
  ): Promise<void> {
    const { activity, writers } = this._parts;
    const { connection, connections } = own;
    const id = `user/${++this._lastId}`;
    const writer = writers.of(document);
    const cell = { cellId, source: code, byUser: true, takenFrom: open.id };
    const progress = (): ReturnType<typeof connections.progress> =>
      connections.progress(id);
    const stop = writeAsTheyCome(writer, () => cell, progress);
    const result = await connections
      .begin(connection, id)
      .then(() => connections.adopt(id, { code, cellId, messageId }))
      .finally(() => {
        stop();
        return connections.end(id);
      });
    if (result?.ran) {
      const { outputs, executionCount } = result;
      const execution = { outputs, executionCount, messageId, trusted: true };
      activity.recordOutcome(document.path, cellId, statusOf(result));
      await writer.finish([writer.put({ ...cell, execution })]);
    }
  }

  private _lastId = 0;
  private _timer?: ReturnType<typeof setTimeout>;
  private _turns = new KeyedQueue();
  /** By the window's connection. */
  private _watches = new Map<string, IWatch>();
}
