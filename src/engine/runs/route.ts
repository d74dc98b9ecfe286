import type * as nbformat from '@jupyterlab/nbformat';

import { within } from '../core/async';
import { fromFailure, hasCode, toFailure } from '../core/errors';
import type { Document } from '../documents/document';
import type { Holders } from '../documents/holders';
import { disconnectError, isCutOff } from '../kernels/disconnectReasons';
import type { IKernel, Kernels } from '../kernels/kernels';
import type { IOpenDocument } from '../ports/documents';
import type { ICode, IExecuted, IKernelProgress } from '../ports/kernels';
import { WindowFrozen, WindowGone } from '../ports/windows';
import type { Presence } from './presence';

/** A step is not held up for longer than this by the engine's own connection. */
const LISTEN_MS = 5000;
/** A window that has failed a step this often is not given it again. */
const MOST_FAILURES = 2;
/** Pages do not come and go this often during one step. */
const MOST_LOSSES = 20;

export interface IRouteParts {
  holders: Holders;
  kernels: Kernels;
  presence: Presence;
}

/** Where the outputs of a step are, other than in its result. */
export interface IWhereabouts {
  /** The open document whose cell takes them by itself. */
  shownIn?: string;
  /** The open document that sent it, and did not hear all of it. */
  takenFrom?: string;
}

/** One connection that a run uses. */
interface ILeg {
  id: string;
  kernel: IKernel;
  /** The copy of the notebook whose connection it is. */
  open?: IOpenDocument;
}

/** The run that a leg's id belongs to. */
export function runIdOf(legId: string): string {
  return legId.slice(0, legId.lastIndexOf('/'));
}

/**
 * A run's way to its kernel: through the window that holds the notebook just
 * then, or else the engine's own connection. That one also records what a window
 * sends, and takes over when the window goes.
 */
export class Route {
  constructor(
    private _runId: string,
    private _parts: IRouteParts,
    private _document?: Document
  ) {}

  /** Of the step that is in the kernel. */
  whereabouts: IWhereabouts = {};
  /** The step's request and what it is asking, as its window has told. */
  told: { messageId?: string; prompt?: string } = {};

  /** The kernel, by the connection that is in use. */
  get kernel(): IKernel | undefined {
    const { kernel } = this._shown ?? this._own ?? {};
    return kernel ? { ...kernel, isNew: this._first?.isNew } : this._first;
  }

  async begin(connect: () => Promise<IKernel>): Promise<IKernel> {
    const [kernel, open] = await this.despiteLoss(async open => [
      await connect(),
      open
    ]);
    this._first = kernel;
    const leg = this._leg(kernel);
    if (kernel.showsCells) {
      this._shown = { ...leg, open: (await this._holder()) ?? open };
      this._owning = this._connectOwn(kernel).catch(() => undefined);
    } else {
      this._own = leg;
    }
    await this._watching(
      kernel.connections.begin(kernel.connection, leg.id)
    ).catch(error => this._giveUp(leg.id, error));
    return kernel;
  }

  /** Tries a job again if it fails because the notebook's window has gone. */
  async despiteLoss<T>(job: (open?: IOpenDocument) => Promise<T>): Promise<T> {
    for (let losses = 0; ; losses++) {
      const open = await this._holder();
      try {
        return await this._parts.presence.during(open, job(open));
      } catch (error) {
        const isLost =
          open &&
          losses < MOST_LOSSES &&
          (hasCode(error, 'SERVER_ERROR') || isCutOff(error)) &&
          (await this._parts.presence.isLost(open));
        if (!isLost) {
          throw error;
        }
      }
    }
  }

  /**
   * Resolves when the kernel has no code to run, and what is sent to it would be
   * recorded. Throws if the run must stop.
   */
  async whenFree(cellId?: string): Promise<void> {
    for (;;) {
      await this._followHolder(cellId);
      const { id, kernel } = this._current;
      try {
        await this._watching(kernel.connections.whenFree(id, cellId));
        return await (this._shown && (this._listening ??= this._listen()));
      } catch (error) {
        await this._giveUp(id, error);
      }
    }
  }

  /** As `IConnections.execute`. It is also `busy` if the window went before it sent. */
  async execute(
    code: ICode
  ): Promise<(IExecuted & IWhereabouts) | 'busy' | undefined> {
    const leg = this._current;
    const isRecorded = leg === this._shown && !!this._own && !code.silent;
    this.told = {};
    this.whereabouts = { shownIn: this._shown?.open?.id };
    if (isRecorded) {
      this._record().catch(() => undefined);
    }
    let result;
    try {
      result = await this._watching(
        leg.kernel.connections.execute(leg.id, { ...code, isRecorded })
      );
    } catch (error) {
      if (isRecorded && hasCode(error, 'SERVER_ERROR') && !isUnsent(error)) {
        return this._takeOver(leg, code, this.told.messageId);
      }
      await this._giveUp(leg.id, error, isUnsent(error));
      return 'busy';
    }
    if (typeof result !== 'object') {
      return result;
    }
    const { failure, messageId } = result;
    if (isRecorded && failure && isCutOff(fromFailure(failure))) {
      return this._takeOver(leg, code, messageId);
    }
    if (isRecorded && messageId) {
      await this._own!.kernel.connections.dismiss(this._own!.id, messageId);
    }
    this._failures = [];
    return { ...result, ...this.whereabouts };
  }

  async progress(brief?: boolean): Promise<IKernelProgress | undefined> {
    const leg = this._shown ?? this._own;
    return leg?.kernel.connections.progress(leg.id, brief);
  }

  /** Gives the outputs of the cells whose displays a later one may have updated. */
  async end(): Promise<Record<string, nbformat.IOutput[]>> {
    this._hasEnded = true;
    const [own, shown] = await Promise.all([
      this._end(this._own),
      this._watching(this._end(this._shown))
    ]);
    return { ...own, ...shown };
  }

  private get _current(): ILeg {
    return (this._shown ?? this._own)!;
  }

  private _leg(kernel: IKernel): ILeg {
    return { id: `${this._runId}/${++this._legs}`, kernel };
  }

  private async _holder(): Promise<IOpenDocument | undefined> {
    const path = this._document?.path;
    const copies = path ? await this._parts.holders.copiesOf(path) : [];
    return copies.find(each => each.kind === 'notebook');
  }

  private async _connectOwn(shown: IKernel): Promise<void> {
    const kernel = await this._parts.kernels.beside(shown);
    if (kernel && !this._hasEnded) {
      const { id } = (this._own = this._leg(kernel));
      await kernel.connections.begin(kernel.connection, id);
    }
  }

  private async _listen(): Promise<void> {
    const listening = Promise.resolve(this._owning).then(() => this._record());
    await within(listening, LISTEN_MS).catch(() => undefined);
  }

  private async _record(): Promise<void> {
    await this._own?.kernel.connections.record(this._own.id);
  }

  /** A cell goes through the window that shows it, so that widgets and `input()` work. */
  private async _followHolder(cellId?: string): Promise<void> {
    const open = await this._holder();
    if (open?.id === this._shown?.open?.id) {
      return;
    }
    await this._owning;
    if (!this._own) {
      return;
    }
    this._leaveWindow();
    const failures = this._failures.filter(id => id === open?.id).length;
    if (!open || !cellId || failures >= MOST_FAILURES) {
      return;
    }
    const own = this._own.kernel;
    const join = async (): Promise<void> => {
      const kernel = await this._parts.kernels.shownIn(open);
      if (kernel?.id === own.id) {
        this._shown = { ...this._leg(kernel), open };
        await kernel.connections.begin(kernel.connection, this._shown.id);
      }
    };
    await this._parts.presence.during(open, join()).catch(() => {
      // The engine's own connection can still tell what has become of the kernel.
      this._failures.push(open.id);
      this._leaveWindow();
    });
  }

  private _watching<T>(work: Promise<T>): Promise<T> {
    return this._parts.presence.during(this._shown?.open, work);
  }

  /** Goes on without the window, if that is what has failed. Otherwise throws `error`. */
  private async _giveUp(
    legId: string,
    error: unknown,
    mayGoOn = hasCode(error, 'SERVER_ERROR') || isCutOff(error)
  ): Promise<void> {
    const isWindow = legId === this._shown?.id;
    if (isWindow && mayGoOn) {
      await this._owning;
    }
    const isTooOften = this._failures.length >= MOST_LOSSES;
    if (!isWindow || !mayGoOn || !this._own || isTooOften) {
      throw error;
    }
    const { open } = this._shown!;
    this._failures.push(open?.id);
    this._leaveWindow();
    if (open) {
      await this._parts.presence.isLost(open);
    }
  }

  private _leaveWindow(): void {
    void this._end(this._shown);
    this._shown = undefined;
  }

  /** The step is never sent again: a page that is cut off may yet deliver it. */
  private async _takeOver(
    { kernel, open }: ILeg,
    code: ICode,
    messageId?: string
  ): Promise<IExecuted & IWhereabouts> {
    this._leaveWindow();
    this._failures = [];
    this.whereabouts = { takenFrom: open?.id };
    const { id, kernel: own } = this._own!;
    const sent = { ...code, messageId, session: kernel.session };
    const [result, isLost] = await Promise.all([
      own.connections.adopt(id, sent),
      open && this._parts.presence.isLost(open)
    ]);
    // An engine in another tab has lost the same network. The window may yet hear the rest.
    if (result?.failure && isCutOff(fromFailure(result.failure)) && !isLost) {
      this.whereabouts = { shownIn: open?.id };
    }
    if (result) {
      return { ...result, ...this.whereabouts };
    }
    const failure = toFailure(disconnectError('unheard'));
    return { ran: false, failure, outputs: [], executionCount: null };
  }

  private async _end(leg?: ILeg): Promise<Record<string, nbformat.IOutput[]>> {
    return (await leg?.kernel.connections.end(leg.id).catch(() => {})) ?? {};
  }

  /** The copies that have failed the current step. */
  private _failures: (string | undefined)[] = [];
  private _first?: IKernel;
  private _hasEnded = false;
  private _legs = 0;
  private _listening?: Promise<void>;
  private _own?: ILeg;
  private _owning?: Promise<void>;
  private _shown?: ILeg;
}

/** A window throws for being cut off only before it sends. */
function isUnsent(error: unknown): boolean {
  return (
    error instanceof WindowGone ||
    error instanceof WindowFrozen ||
    isCutOff(error)
  );
}
