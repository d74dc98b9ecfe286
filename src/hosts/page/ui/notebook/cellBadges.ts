import type { Cell } from '@jupyterlab/cells';

import type {
  ICellActivity,
  IMark
} from '../../../../engine/activity/activityState';
import type { Access } from '../../../../engine/guardrails/access';
import { describeMark, showMark } from '../changes/markDialog';
import type { IUi } from '../context';
import { COMMANDS } from '../context';
import { agentIcon } from '../icons';
import { setText } from '../redraw';
import { AccessSign } from './accessSign';

interface ICellState extends ICellActivity {
  level: Access;
}

/** A cell's mark, run time and access sign. They float over it, so they move nothing. */
export class CellBadges {
  constructor(
    private _ui: IUi,
    cell: Cell
  ) {
    this._sign = new AccessSign(_ui.trans);
    this._running.className = 'jp-WebMCP-running';
    const row = document.createElement('div');
    row.className = 'jp-WebMCP-badges';
    row.append(this._running, this._sign.node);

    const button = this._button;
    button.className = 'jp-WebMCP-mark';
    // A command shows the same, so Tab need not stop at every marked cell.
    button.tabIndex = -1;
    button.append(agentIcon.element({ tag: 'span' }));
    button.onclick = () =>
      void (this._mark?.edit
        ? showMark(_ui, this._mark)
        : _ui.app.commands.execute(COMMANDS.showPanel));

    // A cell has no parts until it first comes into view.
    void cell.ready.then(() =>
      cell.node.querySelector('.jp-Cell-inputWrapper')?.append(button, row)
    );
  }

  draw({ mark, running: run, level }: ICellState): void {
    const { trans } = this._ui;
    this._mark = mark;
    this._button.hidden = !mark;
    this._button.title = mark ? describeMark(this._ui, mark) : '';
    this._button.classList.toggle('jp-mod-edited', !!mark?.edit);
    this._sign.level = level;
    const seconds = Math.floor((Date.now() - (run?.startedAt ?? 0)) / 1000);
    setText(
      this._running,
      run ? trans.__('running · %1 · %2s', run.agent, seconds) : ''
    );
  }

  private _button = document.createElement('button');
  private _mark?: IMark;
  private _running = document.createElement('div');
  private _sign: AccessSign;
}
