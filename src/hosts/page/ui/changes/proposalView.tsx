import type { TranslationBundle } from '@jupyterlab/translation';
import React, { useState } from 'react';

import type { IProposal } from '../../../../engine/activity/activityState';
import type { IChange } from '../../../../engine/activity/change';
import { sourceOf } from '../../../../engine/activity/change';
import type { ProposalAnswer } from '../../../../engine/ports/engine';
import { LIMITS } from '../../../../engine/core/limits';
import type { IUi } from '../context';
import { Action } from '../controls';
import { agentIcon } from '../icons';
import { Changes } from './changeView';

interface IProps {
  ui: IUi;
  proposal: IProposal;
  /** Moves the focus, as the buttons are about to go. */
  onAnswer: () => void;
  /** Shown after the title. */
  children?: React.ReactNode;
}

/** One proposal with its answers, the same at its cell and in the panel. */
export function ProposalView(props: IProps): JSX.Element {
  const { ui, proposal, onAnswer, children } = props;
  const { engine, trans } = ui;
  const { agent, changes, id, stale } = proposal;
  const typing = proposal.kind === 'typing';
  const isChoice = proposal.kind !== 'review';
  const [reason, setReason] = useState('');
  const answer = (answer: ProposalAnswer): void => {
    onAnswer();
    // If the engine has gone, so has the proposal, which this page is about to learn.
    engine.owner.answerProposal(id, answer).catch(() => undefined);
  };
  const decline = (): void => answer({ type: 'decline', reason });
  // "Mine or theirs" is the whole story only if that cell's text is all that changes.
  const onlyText = typing && changes.length === 1 && onlyRewrites(changes[0]);
  const [comparing, setComparing] = useState(!onlyText);
  const title = titleOf(proposal, trans);
  const answers = (
    <div className="jp-WebMCP-answers">
      {typing && (
        <Action aria-expanded={comparing} run={() => setComparing(!comparing)}>
          {trans.__('Compare')}
        </Action>
      )}
      {!isChoice && (
        <input
          aria-label={trans.__('Reason for declining')}
          placeholder={trans.__('Reason for declining (optional)')}
          maxLength={LIMITS.reasonCharacters}
          value={reason}
          onChange={event => setReason(event.target.value)}
          onKeyDown={({ key, nativeEvent }) => {
            if (key === 'Enter' && !nativeEvent.isComposing) {
              nativeEvent.preventDefault();
              decline();
            }
          }}
        />
      )}
      <Action run={decline}>
        {isChoice ? trans.__('Keep mine') : trans.__('Decline')}
      </Action>
      <Action
        primary={!stale && proposal.kind !== 'conflict'}
        run={() => answer({ type: stale ? 'askAgain' : 'accept' })}
      >
        {acceptLabel(proposal, trans)}
      </Action>
    </div>
  );
  return (
    <div
      className={`jp-WebMCP-proposal${stale ? ' jp-mod-stale' : ''}`}
      data-id={id}
      role="group"
      aria-label={trans.__('Proposal by %1', agent)}
    >
      <div className="jp-WebMCP-proposalHead">
        <agentIcon.react tag="span" className="jp-WebMCP-icon" />
        <span className="jp-WebMCP-proposalTitle" role="status">
          {title}
        </span>
        {children}
        {typing && answers}
      </div>
      {(comparing || !typing) && <Changes changes={changes} trans={trans} />}
      {!typing && answers}
    </div>
  );
}

function onlyRewrites({ before, after }: IChange): boolean {
  return (
    before?.index === after?.index &&
    before?.cell.cell_type === after?.cell.cell_type &&
    !!before &&
    !!after &&
    sourceOf(before.cell) !== sourceOf(after.cell)
  );
}

function titleOf(
  { agent, anchorId, changes, kind, stale }: IProposal,
  trans: TranslationBundle
): string {
  const count = changes.length;
  if (stale) {
    return trans.__(
      'The edit by %1 no longer fits, as the notebook changed.',
      agent
    );
  }
  if (kind === 'conflict') {
    return !anchorId
      ? trans.__('The file has changed on disk in lines that you have edited.')
      : changes[0].after
        ? trans.__(
            'This cell has changed on disk in lines that you have edited.'
          )
        : trans.__('This cell was deleted on disk, but you have edited it.');
  }
  if (kind === 'review') {
    return trans._n(
      '%2 proposes a change.',
      '%2 proposes %1 changes.',
      count,
      agent
    );
  }
  const deletes = !changes.findLast(({ id }) => id === anchorId)?.after;
  if (count > 1) {
    return deletes
      ? trans.__(
          '%1 proposes %2 changes, and one deletes the cell you are typing in.',
          agent,
          count
        )
      : trans.__(
          '%1 proposes %2 changes, one to the cell you are typing in.',
          agent,
          count
        );
  }
  return deletes
    ? trans.__('%1 wants to delete the cell you are typing in.', agent)
    : trans.__('%1 wants to change the cell you are typing in.', agent);
}

function acceptLabel(
  { kind, runs, stale }: IProposal,
  trans: TranslationBundle
): string {
  if (stale) {
    return trans.__('Ask for a new edit');
  }
  if (kind === 'conflict') {
    return trans.__('Take the one on disk');
  }
  if (kind === 'typing') {
    return runs ? trans.__('Take theirs and run') : trans.__('Take theirs');
  }
  return runs ? trans.__('Accept and run') : trans.__('Accept');
}
