import { PathExt } from '@jupyterlab/coreutils';
import { HTMLSelect } from '@jupyterlab/ui-components';
import React from 'react';

import { ACCESS_LEVELS } from '../../../../engine/guardrails/access';
import type { Scope } from '../access';
import { commonLevel, holdersIn, levelNames } from '../access';
import type { IUi } from '../context';
import { COMMANDS } from '../context';

/** The levels of the current notebook and of its selected cells. */
export function AccessControls({ ui }: { ui: IUi }): JSX.Element {
  const { app, tracker, trans } = ui;
  const panel = tracker.currentWidget;
  if (!panel?.context.isReady) {
    return (
      <p className="jp-WebMCP-empty">
        {trans.__('Open a notebook to set what agents may do in it.')}
      </p>
    );
  }
  const names = levelNames(trans);
  const levels = ACCESS_LEVELS.map(value => ({ value, label: names[value] }));
  const mixed = { value: '', label: trans.__('Mixed'), disabled: true };
  const row = (scope: Scope, label: string): JSX.Element => {
    const level = commonLevel(holdersIn(panel, scope));
    const id = `jp-WebMCP-access-${scope}`;
    return (
      <>
        <label htmlFor={id} title={label}>
          {label}
        </label>
        <HTMLSelect
          id={id}
          value={level ?? ''}
          options={level ? levels : [mixed, ...levels]}
          onChange={({ target }) =>
            void app.commands.execute(COMMANDS.setAccess, {
              scope,
              level: target.value
            })
          }
        />
      </>
    );
  };
  const { activeCellIndex, selectedCells } = panel.content;
  return (
    <div className="jp-WebMCP-access">
      {row('notebook', PathExt.basename(panel.context.path))}
      {row(
        'cell',
        selectedCells.length > 1
          ? trans._n('%1 cell', '%1 cells', selectedCells.length)
          : trans.__('Cell %1', activeCellIndex + 1)
      )}
    </div>
  );
}
