import { ReactWidget } from '@jupyterlab/ui-components';
import React from 'react';

import '../../../../../style/panel.css';
import { ProposalView } from '../changes/proposalView';
import type { IUi } from '../context';
import { COMMANDS } from '../context';
import { Action } from '../controls';
import { batched } from '../redraw';
import { AccessControls } from './accessControls';
import { CallList } from './callList';
import { PathLink } from './pathLink';

const TICK_MS = 1000;

export class Contents extends ReactWidget {
  constructor(private _ui: IUi) {
    super();
    this.addClass('jp-WebMCP-panelContents');
    const { changed, tracker } = _ui;
    changed.connect(this._redraw);
    tracker.currentChanged.connect((_, panel) => {
      this._redraw();
      void panel?.context.ready.then(this._redraw);
    });
    tracker.activeCellChanged.connect(this._redraw);
    tracker.selectionChanged.connect(this._redraw);
  }

  protected override onAfterShow(): void {
    this.update();
  }

  protected render(): JSX.Element {
    const ui = this._ui;
    const { activity, app, engine, state, trans } = ui;
    const proposals = activity.proposals;
    // To decline a conflict would drop the file's version, unseen.
    const edits = proposals.filter(({ kind }) => kind !== 'conflict');
    const keepFocus = this._keepFocus;
    if (activity.log.some(entry => !entry.outcome)) {
      this._tick();
    }
    return (
      <>
        <div className="jp-WebMCP-panelHead">
          <h2>{trans.__('Agent')}</h2>
          <button
            className="jp-switch"
            role="switch"
            aria-checked={state.paused}
            title={trans.__('Refuse every call, in every tab and browser')}
            onClick={() => void app.commands.execute(COMMANDS.pause)}
          >
            <span className="jp-switch-label">{trans.__('Pause')}</span>
            <span className="jp-switch-track" />
          </button>
        </div>
        {state.paused && (
          <p className="jp-WebMCP-paused" role="status">
            {trans.__(
              'Every new call is refused, and queued cells wait. A running cell goes on.'
            )}
          </p>
        )}
        <Section title={trans.__('Access')}>
          <AccessControls ui={ui} />
        </Section>
        {proposals.length > 0 && (
          <Section
            title={trans.__('Proposals')}
            action={
              edits.length > 1 && (
                <Action
                  run={() => {
                    keepFocus();
                    for (const { id } of edits) {
                      void engine.owner.answerProposal(id, { type: 'decline' });
                    }
                  }}
                >
                  {trans.__('Decline all')}
                </Action>
              )
            }
          >
            {proposals.map(proposal => (
              <ProposalView
                key={proposal.id}
                ui={ui}
                proposal={proposal}
                onAnswer={keepFocus}
              >
                <PathLink
                  ui={ui}
                  path={proposal.path}
                  cellId={proposal.anchorId}
                  whole
                />
              </ProposalView>
            ))}
          </Section>
        )}
        <Section title={trans.__('Recent calls')}>
          <CallList ui={ui} keepFocus={keepFocus} />
        </Section>
      </>
    );
  }

  private _keepFocus = (): void => this.parent?.node.focus();

  private _redraw = (): void => {
    if (this.isVisible) {
      this.update();
    }
  };

  private _tick = batched(this._redraw, TICK_MS);
}

function Section(props: {
  title: string;
  action?: React.ReactNode;
  children: React.ReactNode;
}): JSX.Element {
  return (
    <section>
      <div className="jp-WebMCP-sectionHead">
        <h3>{props.title}</h3>
        {props.action}
      </div>
      {props.children}
    </section>
  );
}
