import { Widget } from '@lumino/widgets';

import type { IUi } from '../context';
import { COMMANDS } from '../context';
import { setText } from '../redraw';
import { connectionNotice, noticesOf } from './notices';

/** `WebMCP: 21 tools`, and beside it the number of edits that wait for the user. */
export class StatusItem extends Widget {
  constructor(private _ui: IUi) {
    super();
    this.addClass('jp-WebMCP-status');
    this._state = this._addButton(COMMANDS.showTools);
    this._waiting = this._addButton(COMMANDS.showPanel);
    this._waiting.dataset.level = 'waiting';
    // Not by `update`, which the status bar also calls while nothing changes.
    _ui.changed.connect(() => this._draw());
    this._draw();
  }

  private _draw(): void {
    const { activity, trans } = this._ui;
    const notices = noticesOf(this._ui);
    const connection = connectionNotice(this._ui) ?? [];
    const summaries = [notices[0], connection].flat().map(n => n.summary);
    setText(this._state, trans.__('WebMCP: %1', summaries.join(' · ')));
    this._state.dataset.level = notices[0].level;
    this._state.title = notices
      .concat(connection)
      .map(({ text }) => text.replaceAll('`', ''))
      .join('\n\n');

    const count = activity.proposals.length;
    this._waiting.hidden = count === 0;
    setText(
      this._waiting,
      count ? trans._n('%1 proposal', '%1 proposals', count) : ''
    );
  }

  private _addButton(command: string): HTMLButtonElement {
    const button = this.node.appendChild(document.createElement('button'));
    button.className = 'jp-StatusBar-TextItem jp-mod-highlighted';
    button.onclick = () => void this._ui.app.commands.execute(command);
    return button;
  }

  private _state: HTMLButtonElement;
  private _waiting: HTMLButtonElement;
}
