import { ToolError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { excerpt } from '../core/text';
import type { IChange } from './change';

export interface IProposalRequest {
  /** `typing`: the user is in one of the cells. `review`: reviewEdits is on. */
  kind: 'typing' | 'review';
  agent: string;
  path: string;
  changes: readonly IChange[];
  /** The call goes on to run the cell. */
  runs?: boolean;
  /** The cell to show it at; absent for an addition to the top. */
  anchorId?: string;
  /** The changes that accepting would make now. Rejects if there are none to make. */
  replan?(): Promise<readonly IChange[]>;
}

export interface IProposal extends IProposalRequest {
  readonly id: number;
  /** The notebook has changed so that accepting would fail. */
  stale?: boolean;
  accept(): void;
  decline(reason?: string): void;
}

/** Edits that wait for the user's decision. */
export class Proposals {
  constructor(private _announce: () => void) {}

  /** Oldest first. */
  get open(): IProposal[] {
    return [...this._open];
  }

  at(path: string): IProposal[] {
    return this.open.filter(proposal => proposal.path === path);
  }

  /** Brings what a notebook's proposals show up to date with the notebook. */
  async replan(path: string): Promise<void> {
    for (const proposal of this.at(path)) {
      if (proposal.replan) {
        const changes = await proposal.replan().catch(() => undefined);
        proposal.changes = changes ?? proposal.changes;
        proposal.stale = !changes;
        this._announce();
      }
    }
  }

  /**
   * Resolves when the user accepts; rejects with `DECLINED` otherwise. The
   * request itself becomes the proposal, so its `path` follows a rename.
   */
  propose(request: IProposalRequest): Promise<void> {
    return new Promise((resolve, reject) => {
      const close = (): void => {
        clearTimeout(timer);
        this._open.delete(proposal);
        this._announce();
      };
      const refuse = (why: string, reason?: string): void => {
        close();
        const message = `${why} Nothing was changed; do not repeat the edit unasked.`;
        reject(new ToolError('DECLINED', message, { reason }));
      };
      const timer = setTimeout(
        refuse,
        LIMITS.proposalMinutes * 60_000,
        `The user did not answer within ${LIMITS.proposalMinutes} minutes.`
      );
      const proposal: IProposal = Object.assign(request, {
        id: ++this._lastId,
        accept: () => {
          close();
          resolve();
        },
        decline: (reason = '') =>
          refuse(
            request.kind === 'typing'
              ? 'The user kept their own text.'
              : 'The user declined the edit.',
            excerpt(reason.trim(), LIMITS.reasonCharacters) || undefined
          )
      });
      this._open.add(proposal);
      this._announce();
    });
  }

  private _lastId = 0;
  private _open = new Set<IProposal>();
}
