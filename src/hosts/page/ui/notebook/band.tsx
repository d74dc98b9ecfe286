import type { NotebookPanel } from '@jupyterlab/notebook';
import { closeIcon, ReactWidget } from '@jupyterlab/ui-components';
import type { Widget } from '@lumino/widgets';
import React from 'react';

import { undoAll } from '../changes/undo';
import type { IUi } from '../context';
import { COMMANDS } from '../context';
import { Action, IconAction } from '../controls';
import { agentIcon } from '../icons';

/** The band over a notebook that says which agents have changed it. */
export class Band {
  constructor(
    private _ui: IUi,
    private _panel: NotebookPanel
  ) {}

  /** Returns false if it has to wait, as it would move what the user is typing. */
  draw(typing: boolean): boolean {
    const { changedBy } = this._ui.activity.notebook(this._panel.context.path);
    const names = changedBy.join(', ');
    const wanted = changedBy.length > 0;
    if (names === this._names && wanted === !!this._widget) {
      return true;
    }
    if (typing) {
      return false;
    }
    this._names = names;
    this._widget?.dispose();
    this._widget = undefined;
    if (wanted) {
      this._widget = ReactWidget.create(this._render(names));
      this._widget.addClass('jp-WebMCP-band');
      this._panel.contentHeader.addWidget(this._widget);
    }
    return true;
  }

  private _render(names: string): JSX.Element {
    const { app, engine, trans } = this._ui;
    const panel = this._panel;
    return (
      <>
        <agentIcon.react tag="span" className="jp-WebMCP-icon" />
        <span className="jp-WebMCP-bandText" role="status">
          {trans.__('%1 changed this notebook.', names)}
        </span>
        <Action run={() => app.commands.execute(COMMANDS.showPanel)}>
          {trans.__('Show calls')}
        </Action>
        <Action run={() => undoAll(this._ui, panel.context.path)}>
          {trans.__('Undo all…')}
        </Action>
        <IconAction
          icon={closeIcon}
          label={trans.__('Dismiss')}
          run={() => {
            void engine.owner.dismissBand(panel.context.path);
            panel.activate();
          }}
        />
      </>
    );
  }

  private _names = '';
  private _widget?: Widget;
}
