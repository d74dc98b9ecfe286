import type { Activity, ILogEntry } from '../activity/activity';
import type { ICall } from '../activity/call';
import type { IChange } from '../activity/change';
import type { IProposalRequest } from '../activity/proposals';
import type { UserInput } from '../activity/userInput';
import { assertFewCells } from '../core/limits';
import type { Edit } from './edits';
import { assertWellFormed } from './edits';
import type { INotebook } from './notebook';
import type { Notebooks } from './notebooks';
import { assertVisible } from './notebooks';
import { OpenNotebook } from './openNotebook';
import { planEdits } from './planEdits';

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
    private _userInput: UserInput
  ) {}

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
    // An accepted proposal is planned again, as the notebook may have moved on.
    for (let accepted = false; ; accepted = true) {
      const { value, notebook, saved } = await this._notebooks.change(
        path,
        live => {
          const changes = planEdits(assertVisible(live), edits, {
            notebookHash,
            isBusy: this._busyIn(path)
          });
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
      await this.ask(value.question, call);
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
    const { planUndo } = await import('./planUndo');
    const done = entries
      .toSorted((a, b) => (a.changedAt ?? 0) - (b.changedAt ?? 0))
      .flatMap(entry => entry.changes ?? []);
    const { value: kept } = await this._notebooks.change(path, notebook => {
      const plan = planUndo(notebook.cells, done, this._busyIn(path));
      notebook.apply(plan.changes);
      return plan.keptCellIds;
    });
    for (const entry of entries) {
      const left = entry.changes?.filter(change => kept.includes(change.id));
      entry.changes = left?.length ? left : undefined;
    }
    done.forEach(({ id }) => this._activity.notebook(path).clearMark(id));
    this._activity.announce();
    return kept;
  }

  private _busyIn(path: string): (id: string) => boolean {
    return id => !!this._activity.notebook(path).stateOf(id);
  }

  private _question(
    notebook: INotebook,
    changes: IChange[],
    { agent, policy }: ICall
  ): IProposalRequest | undefined {
    const editor = this._userInput.typingIn;
    const typingId =
      editor && notebook instanceof OpenNotebook
        ? notebook.activeCellAround(editor)
        : undefined;
    const request = { agent, path: notebook.path, changes };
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
