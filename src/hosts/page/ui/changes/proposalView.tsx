import type { TranslationBundle } from '@jupyterlab/translation';
import React, { useState } from 'react';

import type { IProposal } from '../../../../engine/activity/proposals';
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
  const { trans } = ui;
  const { agent, changes, id, stale } = proposal;
  const typing = proposal.kind === 'typing';
  const [comparing, setComparing] = useState(false);
  const [reason, setReason] = useState('');
  const accept = (): void => {
    onAnswer();
    proposal.accept();
  };
  const decline = (): void => {
    onAnswer();
    proposal.decline(reason);
  };
  const title = stale
    ? trans.__('The edit by %1 no longer fits, as the notebook changed.', agent)
    : typing
      ? trans.__('%1 wants to change the cell you are typing in.', agent)
      : trans._n(
          '%2 proposes a change.',
          '%2 proposes %1 changes.',
          changes.length,
          agent
        );
  const answers = (
    <div className="jp-WebMCP-answers">
      {typing ? (
        <Action aria-expanded={comparing} run={() => setComparing(!comparing)}>
          {trans.__('Compare')}
        </Action>
      ) : (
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
        {typing ? trans.__('Keep mine') : trans.__('Decline')}
      </Action>
      {/* Accepting checks again, which refuses a stale edit and tells the agent why. */}
      <Action primary={!stale} run={accept}>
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

function acceptLabel(
  { kind, runs, stale }: IProposal,
  trans: TranslationBundle
): string {
  if (stale) {
    return trans.__('Ask for a new edit');
  }
  if (kind === 'typing') {
    return runs ? trans.__('Take theirs and run') : trans.__('Take theirs');
  }
  return runs ? trans.__('Accept and run') : trans.__('Accept');
}
