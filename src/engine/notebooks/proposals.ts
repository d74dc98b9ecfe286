import type { Activity } from '../activity/activity';
import type { IProposal } from '../activity/activityState';
import type { IChange } from '../activity/change';
import { within } from '../core/async';
import { ToolError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { excerpt } from '../core/text';
import type { ICall } from '../ports/call';
import { askForPage } from '../ports/call';
import type { ProposalAnswer } from '../ports/engine';

export type ProposalRequest = Omit<IProposal, 'id' | 'agent' | 'stale'> & {
  kind: keyof typeof WAITS;
};

/** Gives the changes that accepting would make now. Rejects if the edit no longer fits. */
type Replan = () => Promise<readonly IChange[]>;

interface IWaiting {
  answer(answer: ProposalAnswer): void;
  replan?: Replan;
}

const WAITS = {
  typing:
    'The user is typing in a cell that your edit changes, so it waits for them to take or refuse it.',
  review: 'The owner reviews every edit, and this one waits for their decision.'
};

/** Edits that wait for the user's decision. */
export class Proposals {
  constructor(private _activity: Activity) {}

  /** Holds the call until the user accepts, and throws for any other answer. */
  async ask(
    request: ProposalRequest,
    call: ICall,
    replan?: Replan
  ): Promise<void> {
    const id = this._nextId();
    const answered = new Promise<ProposalAnswer>(answer =>
      this._waiting.set(id, { answer, replan })
    );
    this._show(id, { ...request, id, agent: call.agent });
    const message = WAITS[request.kind];
    call.progress = () =>
      call.window
        ? { message }
        : { message: `${message} ${askForPage(call)}`, needsPage: true };
    call.awaitUser();
    const answer = await within(answered, LIMITS.proposalMinutes * 60_000);
    this._waiting.delete(id);
    this._show(id, undefined);
    call.progress = undefined;
    if (!answer) {
      throw declined(
        `The user did not answer within ${LIMITS.proposalMinutes} minutes.`
      );
    }
    if (answer.type === 'decline') {
      throw declined(
        request.kind === 'typing'
          ? 'The user kept their own text.'
          : 'The user declined the edit.',
        answer.reason
      );
    }
    if (answer.type === 'askAgain') {
      // The notebook as it is now says best what is wrong. Nothing is applied even if it fits again.
      await replan?.();
      throw new ToolError(
        'DECLINED',
        'The notebook changed while the edit waited, and the user asks for a new one. Nothing was changed; read the notebook again first.'
      );
    }
    call.assertStillAllowed();
  }

  /** Asks a question for which no call waits. It stays until the returned function is called. */
  offer(
    request: Omit<IProposal, 'id'>,
    onAnswer: (accepted: boolean) => void
  ): () => void {
    const id = this._nextId();
    this._waiting.set(id, {
      answer: ({ type }) => onAnswer(type === 'accept')
    });
    this._show(id, { ...request, id });
    return () => {
      this._waiting.delete(id);
      this._show(id, undefined);
    };
  }

  answer(id: number, answer: ProposalAnswer): void {
    this._waiting.get(id)?.answer(answer);
  }

  /** Brings what a notebook's proposals show up to date with the notebook. */
  async replan(path: string): Promise<void> {
    for (const { id } of this._activity.proposals.filter(
      p => p.path === path
    )) {
      const changes = await this._waiting
        .get(id)
        ?.replan?.()
        .catch(() => null);
      const proposal = this._activity.proposals.find(each => each.id === id);
      if (proposal && changes !== undefined) {
        const shown = changes ?? proposal.changes;
        this._show(id, { ...proposal, changes: shown, stale: !changes });
      }
    }
  }

  /** An earlier engine's proposal, still on some screen, must not share an id. */
  private _nextId(): number {
    return (this._lastId = Math.max(this._lastId + 1, Date.now()));
  }

  private _show(id: number, proposal?: IProposal): void {
    this._activity.apply({ type: 'setProposal', id, proposal });
  }

  private _lastId = 0;
  private _waiting = new Map<number, IWaiting>();
}

function declined(why: string, reason = ''): ToolError {
  return new ToolError(
    'DECLINED',
    `${why} Nothing was changed; do not repeat the edit unasked.`,
    { reason: excerpt(reason.trim(), LIMITS.reasonCharacters) || undefined }
  );
}
