import type { Activity, ILogEntry } from '../activity/activity';
import type { ICall } from '../call';
import type { IChange } from '../activity/change';
import type { IProposalRequest } from '../activity/proposals';
import type { UserInput } from '../../hosts/page/userInput';
import { assertFewCells } from '../core/limits';
import type { TabChannel } from '../../hosts/page/tabs/channel';
import type { Claims } from '../../hosts/page/tabs/claims';
import type { Edit } from './edits';
import { assertWellFormed } from './edits';
import type { INotebook } from './notebook';
import type { Notebooks } from './notebooks';
import { assertVisible } from './notebooks';
import { OpenNotebook } from '../../hosts/page/documents/openNotebook';
import { planEdits } from './planEdits';

const UNDO_TOPIC = 'undo';
const UNDO_MS = 10_000;

interface IUndoRequest {
  path: string;
  done: IChange[];
}

export interface IEdited {
  notebook: INotebook;
  changes: IChange[];
  saved: boolean;
}

/** Carries out agents' edits, asking the user where they must be asked. */
export class NotebookEditor {
  constructor(
    private _notebooks: Notebooks,
    private _activity: Activity,
    private _userInput: UserInput,
    private _tabs: { channel: TabChannel; claims: Claims }
  ) {
    _tabs.channel.serve(UNDO_TOPIC, (request: IUndoRequest) =>
      this._undoHere(request)
    );
  }

  /** Makes all of `edits` or none. */
  async edit(
    path: string,
    edits: Edit[],
    call: ICall,
    notebookHash?: string
  ): Promise<IEdited> {
    edits.forEach(assertWellFormed);
    const added = edits.flatMap(
      edit => (edit.action === 'add' && edit.cells) || []
    );
    assertFewCells(added.length);
    const plan = (notebook: INotebook): IChange[] =>
      planEdits(assertVisible(notebook), edits, {
        notebookHash,
        isBusy: this._busyIn(notebook.path)
      });
    // An accepted proposal is planned again, as the notebook may have moved on.
    for (let accepted = false; ; accepted = true) {
      const { value, notebook, saved } = await this._notebooks.change(
        path,
        live => {
          const changes = plan(live);
          const question = !accepted && this._question(live, changes, call);
          if (!question) {
            live.apply(changes);
          }
          return { changes, question };
        }
      );
      if (!value.question) {
        this.record(path, value.changes, call);
        return { notebook, changes: value.changes, saved };
      }
      const request: IProposalRequest = {
        ...value.question,
        replan: async () => plan(await this._notebooks.read(request.path))
      };
      await this.ask(request, call);
      path = request.path;
    }
  }

  /** Holds the call until the user accepts; throws `DECLINED` otherwise. */
  async ask(request: IProposalRequest, call: ICall): Promise<void> {
    const decision = this._activity.proposals.propose(request);
    const message =
      request.kind === 'typing'
        ? 'The user is typing in that cell, so your edit waits for them to take or refuse it.'
        : 'The owner reviews every edit, and this one waits for their decision.';
    call.progress = () => ({ message });
    call.awaitUser();
    await decision;
    call.progress = undefined;
  }

  record(path: string, changes: IChange[], call: ICall): void {
    if (changes.length) {
      call.entry.changes = changes;
      call.entry.changedAt = performance.now();
      call.entry.cellId = changes.findLast(change => change.after)?.id;
      this._activity.notebook(path).markEdited(call.agent, changes);
    }
  }

  /**
   * Takes back the changes of these calls, for the owner. Returns the ids of
   * the cells that were left alone to keep the user's own work.
   */
  async undo(path: string, entries: readonly ILogEntry[]): Promise<string[]> {
    const done = entries
      .toSorted((a, b) => (a.changedAt ?? 0) - (b.changedAt ?? 0))
      .flatMap(entry => entry.changes ?? []);
    const { channel, claims } = this._tabs;
    // The user may have opened the notebook in another tab since.
    const tab = await claims.holderOf(path);
    const kept = await (tab
      ? channel.request<string[]>(tab, UNDO_TOPIC, { path, done }, UNDO_MS)
      : this._undoHere({ path, done }));
    for (const entry of entries) {
      const left = entry.changes?.filter(change => kept.includes(change.id));
      entry.changes = left?.length ? left : undefined;
    }
    const state = this._activity.notebook(path);
    done.forEach(({ id }) => state.clearMark(id));
    if (this._activity.undoable(path).length === 0 && !state.outlivedLog) {
      state.dismissBand();
    }
    this._activity.announce();
    return kept;
  }

  private async _undoHere({ path, done }: IUndoRequest): Promise<string[]> {
    const { planUndo } = await import('./planUndo');
    const { value } = await this._notebooks.change(path, notebook => {
      const plan = planUndo(notebook.cells, done, this._busyIn(path), id =>
        this._activity.notebook(path).ranByUser.has(id)
      );
      notebook.apply(plan.changes);
      return plan.keptCellIds;
    });
    return value;
  }

  private _busyIn(path: string): (id: string) => boolean {
    return id => !!this._activity.notebook(path).stateOf(id);
  }

  private _question(
    notebook: INotebook,
    changes: IChange[],
    { agent, entry, policy }: ICall
  ): IProposalRequest | undefined {
    const editor = this._userInput.typingIn;
    const typingId =
      editor && notebook instanceof OpenNotebook
        ? notebook.activeCellAround(editor)
        : undefined;
    const runs = entry.tool === 'run_cell';
    const request = { agent, path: notebook.path, changes, runs };
    if (changes.length && policy.reviewEdits) {
      const [{ id, before, after }] = changes;
      const anchorId = before
        ? id
        : notebook.cells[(after?.index ?? 0) - 1]?.id;
      return { ...request, kind: 'review', anchorId };
    }
    return changes.some(({ id }) => id === typingId)
      ? { ...request, kind: 'typing', anchorId: typingId }
      : undefined;
  }
}
