import type { Activity } from '../activity/activity';
import type { IProposal } from '../activity/activityState';
import type { IChange } from '../activity/change';
import { KeyedQueue, within } from '../core/async';
import { hasCode, ignore, ToolError } from '../core/errors';
import { LINK_BYTES } from '../guardrails/otherNames';
import type { IOpenDocument, IStoredCopy } from '../ports/documents';
import type { Stat } from '../ports/storage';
import type { Files } from '../storage/files';
import { assertLoadable, isSameFile, versionOf } from '../storage/files';
import type { Document } from './document';
import type { Holders, IHeld } from './holders';

/** An open document can still be read while the server does not answer. */
const STAT_MS = 2000;
/** The user cannot change the same cells this often during one merge. */
const MOST_ATTEMPTS = 10;
/** Stands for the agent in the log, in marks and in questions. */
const OUTSIDE = 'Another program';

export type Side = 'ours' | 'theirs';

/** Lines that both the open copy and the file have changed. */
export interface IConflict {
  /** The same for as long as the file has that version of them. */
  key: string;
  /** What taking the file's version would do. */
  change: IChange;
  cellId?: string;
}

/** One attempt to bring a file's changes into an open copy. */
export interface IMergeJob {
  held: IHeld;
  document: Document;
  stored: IStoredCopy;
  /** No newer than the content that is fetched now. */
  stat: Stat;
  /** The user's answers, by a conflict's key. */
  choices: ReadonlyMap<string, Side>;
  /** Who wrote the file, if that was one of the user's windows or the engine. */
  writer?: 'user' | 'agent';
}

export interface IMergeOutcome {
  conflicts: IConflict[];
  /** What it did to a notebook's cells. */
  changes?: IChange[];
  changedCopy: boolean;
}

/** What differs between notebooks and text files. */
export interface IMerger {
  /** Called before the copy is asked what it last stored. */
  prepare?(held: IHeld, document: Document): Promise<unknown>;
  /** Gives nothing if the copy changed meanwhile. Throws if the file cannot be followed. */
  merge(job: IMergeJob): Promise<IMergeOutcome | undefined>;
}

/** How an open copy stands to its file. */
export interface IFileState {
  conflicts: IConflict[];
  /** Why the file is not followed. */
  trouble?: string;
  /** Absent if the file has gone, or storage did not answer. */
  stat?: Stat;
}

interface IFollowing extends IFileState {
  choices: Map<string, Side>;
  /** Withdraws each question. */
  questions: (() => void)[];
  /** The version of the file that the state is about. */
  version?: string;
  mayBeLink?: boolean;
}

export interface ITakeInOptions {
  /** A save has found another file, though its time may be the same. */
  checksHash?: boolean;
  /** No call waits, so a conflict need not be looked at again. */
  isPoll?: boolean;
}

export interface IFollowerParts {
  activity: Activity;
  files: Files;
  holders: Holders;
  proposals: {
    offer(
      request: Omit<IProposal, 'id'>,
      onAnswer: (accepted: boolean) => void
    ): () => void;
  };
}

/** Brings what has changed in storage into open copies, and asks the user where the two conflict. */
export class Follower {
  constructor(private _parts: IFollowerParts) {}

  /** If storage does not answer, the copy stays as it is. */
  async takeIn(
    held: IHeld,
    document: Document,
    merger: IMerger,
    options: ITakeInOptions = {}
  ): Promise<IFileState> {
    const { id, shared } = held.open;
    if (shared) {
      // Its room follows the file.
      return { conflicts: [] };
    }
    const state = this._copies.get(id) ?? {
      conflicts: [],
      choices: new Map<string, Side>(),
      questions: [],
      mayBeLink: true
    };
    this._copies.set(id, state);
    // A link's time stays the same when its target changes.
    const hash = options.checksHash || state.mayBeLink;
    const found = await within(this._find(document, hash), STAT_MS).catch(
      () => undefined
    );
    const { stat } = found ?? {};
    state.mayBeLink = (stat?.size ?? 0) <= LINK_BYTES;
    const version = stat && `${versionOf(stat)} ${stat.hash}`;
    const isKnown =
      version === state.version && (options.isPoll || !!state.trouble);
    if (stat && isSameFile(stat, held.open)) {
      this._settle(state, document);
    } else if (found && !stat) {
      this._settle(state, document, gone(document.path));
    } else if (stat && !isKnown) {
      await this._turns.run(id, () =>
        this._follow(held, document, merger, stat, state)
      );
      const isSettled = !state.trouble && state.conflicts.length === 0;
      state.version = isSettled ? undefined : version;
    }
    if (isHolder(held)) {
      document.trouble = state.trouble;
    }
    return { conflicts: state.conflicts, trouble: state.trouble, stat };
  }

  /** Lets go of every copy but these. */
  keepOnly(open: readonly IOpenDocument[]): void {
    for (const [id, { questions }] of this._copies) {
      if (!open.some(each => each.id === id)) {
        questions.forEach(withdraw => withdraw());
        this._copies.delete(id);
      }
    }
  }

  private async _follow(
    held: IHeld,
    document: Document,
    merger: IMerger,
    seen: Stat,
    state: IFollowing
  ): Promise<void> {
    const { documents, open } = held;
    await merger.prepare?.(held, document);
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      // Asked first: a file fetched before the user's save would take that back.
      const stored = await documents.readStored(open.id, seen);
      if (!stored) {
        return this._settle(state, document);
      }
      try {
        const { stat } = await this._find(document, true);
        if (!stat) {
          return this._settle(state, document, gone(document.path));
        }
        assertLoadable(document.path, stat);
        const writer = writerOf(stat, document, held.copies);
        const { choices } = state;
        const job = { held, document, stored, stat, choices, writer };
        const outcome = await merger.merge(job);
        if (outcome) {
          if (outcome.changedCopy && isHolder(held) && !writer) {
            this._record(document, outcome.changes ?? []);
          }
          return this._ask(state, outcome.conflicts, document, async () => {
            const now = await this._parts.holders.heldAs(
              document.path,
              open.id
            );
            return now && this.takeIn(now, document, merger);
          });
        }
      } catch (error) {
        if (hasCode(error, 'SERVER_ERROR')) {
          return;
        }
        if (!(error instanceof ToolError)) {
          throw error;
        }
        return this._settle(state, document, unusable(document.path, error));
      }
    }
  }

  private async _find(
    { path }: Document,
    hash = false
  ): Promise<{ stat?: Stat }> {
    const stat = await this._parts.files.storage
      .get(path, { content: false, hash })
      .catch(ignore('NOT_FOUND'));
    return { stat };
  }

  private _settle(
    state: IFollowing,
    document: Document,
    trouble?: string
  ): void {
    this._ask(state, [], document);
    state.trouble = trouble;
    state.version = undefined;
  }

  private _ask(
    state: IFollowing,
    conflicts: IConflict[],
    { path }: Document,
    mergeAgain?: () => Promise<unknown>
  ): void {
    state.trouble = undefined;
    if (conflicts.length === 0) {
      state.choices.clear();
    }
    if (JSON.stringify(conflicts) === JSON.stringify(state.conflicts)) {
      return;
    }
    state.conflicts = conflicts;
    state.questions.forEach(withdraw => withdraw());
    state.questions = conflicts.map(({ key, change, cellId: anchorId }) =>
      this._parts.proposals.offer(
        { kind: 'conflict', agent: OUTSIDE, path, changes: [change], anchorId },
        accepted => {
          state.choices.set(key, accepted ? 'theirs' : 'ours');
          // If this fails, the next call or poll tries again.
          state.version = undefined;
          mergeAgain?.().catch(() => undefined);
        }
      )
    );
  }

  /** As a call in the log, so that it is marked and undone as an agent's edit is. */
  private _record({ path }: Document, changes: IChange[]): void {
    const { activity } = this._parts;
    const now = Date.now();
    const call = { id: `outside-${now}-${++this._count}`, agent: OUTSIDE };
    const times = { startedAt: now, endedAt: now };
    const entry = { tool: 'change on disk', path, outcome: 'success' };
    activity.addCall({ ...call, ...times, ...entry });
    activity.recordEdit(path, call, changes);
  }

  private _copies = new Map<string, IFollowing>();
  private _count = 0;
  private _turns = new KeyedQueue();
}

/** What a call gives while the user has not answered. `where` names the place. */
export function conflictError(path: string, where = ''): ToolError {
  return new ToolError(
    'CONFLICT',
    `"${path}" has changed in storage, and its open copy has unsaved edits to the same lines${where}. Both versions are intact, and the page asks the user which to keep. Repeat the call once they have chosen.`
  );
}

function isHolder({ open, copies }: IHeld): boolean {
  return copies.find(({ kind }) => kind === open.kind)?.id === open.id;
}

function writerOf(
  stat: Stat,
  document: Document,
  copies: IOpenDocument[]
): IMergeJob['writer'] {
  return document.writtenAt === stat.last_modified
    ? 'agent'
    : copies.find(copy => copy.savedBy && isSameFile(stat, copy))?.savedBy;
}

function gone(path: string): string {
  return `The file "${path}" has been moved or deleted, so only its open copy is left, and no call saves that. Use the new path, or ask the user to save it.`;
}

function unusable(path: string, { message }: ToolError): string {
  const cause = message.split('. ')[0];
  return `The open copy of "${path}" does not follow its file, and no call saves over that: ${cause}. Repair the file, or ask the user to save.`;
}
