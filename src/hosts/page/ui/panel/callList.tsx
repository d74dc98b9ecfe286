import type { TranslationBundle } from '@jupyterlab/translation';
import { undoIcon } from '@jupyterlab/ui-components';
import React from 'react';

import type { ILogEntry } from '../../../../engine/activity/activityState';
import { undo, undoAll } from '../changes/undo';
import type { IUi } from '../context';
import { Action, IconAction } from '../controls';
import { PathLink } from './pathLink';

interface IProps {
  ui: IUi;
  /** Moves the focus, as the button that has it is about to go. */
  keepFocus: () => void;
}

/** The log, newest first, below an undo button for each changed notebook. */
export function CallList({ ui, keepFocus }: IProps): JSX.Element {
  const { activity, trans } = ui;
  const { log } = activity;
  if (log.length === 0) {
    return (
      <p className="jp-WebMCP-empty">
        {trans.__('No agent has called a tool yet.')}
      </p>
    );
  }
  const changed = new Set(
    log.flatMap(e => (e.changes?.length && e.path) || [])
  );
  return (
    <>
      {[...changed].map(path => (
        <div key={path} className="jp-WebMCP-changed">
          <span>{path}</span>
          <Action
            title={trans.__("Undo the agents' changes to %1", path)}
            run={() => undoAll(ui, path)}
          >
            {trans.__('Undo all…')}
          </Action>
        </div>
      ))}
      <ol className="jp-WebMCP-calls">
        {log.toReversed().map(entry => (
          <CallRow
            key={entry.id}
            ui={ui}
            entry={entry}
            keepFocus={keepFocus}
            duration={durationOf(entry, trans)}
          />
        ))}
      </ol>
    </>
  );
}

const CallRow = React.memo(function CallRow(
  props: IProps & { entry: ILogEntry; duration: string }
): JSX.Element {
  const { ui, entry, keepFocus, duration } = props;
  const { tool, agent, path, cellId, detail, outcome, changes } = entry;
  const { trans } = ui;
  const state = !outcome
    ? 'pending'
    : outcome === 'success' || outcome === 'pending'
      ? 'done'
      : 'failed';
  const words = {
    pending: trans.__('in progress'),
    done:
      outcome === 'pending' ? trans.__('returned pending') : trans.__('done'),
    failed: outcome
  };
  return (
    <li className="jp-WebMCP-call" data-state={state}>
      <div className="jp-WebMCP-callHead">
        <code>{tool}</code>
        {path && tool.startsWith('list_') && <span>{path}</span>}
        {path && !tool.startsWith('list_') && (
          <PathLink ui={ui} path={path} cellId={cellId} />
        )}
        {path && !!changes?.length && (
          <IconAction
            icon={undoIcon}
            label={trans.__('Undo this change')}
            run={() => {
              keepFocus();
              return undo(ui, path, [entry]);
            }}
          />
        )}
      </div>
      <div
        className="jp-WebMCP-callFacts"
        title={new Date(entry.startedAt).toLocaleString()}
      >
        {[agent, words[state], duration].join(' · ')}
      </div>
      {detail && <pre tabIndex={0}>{detail}</pre>}
    </li>
  );
});

function durationOf(entry: ILogEntry, trans: TranslationBundle): string {
  const milliseconds = (entry.endedAt ?? Date.now()) - entry.startedAt;
  return entry.endedAt && milliseconds < 1000
    ? trans.__('%1 ms', milliseconds)
    : trans.__('%1 s', (milliseconds / 1000).toFixed(entry.endedAt ? 1 : 0));
}
