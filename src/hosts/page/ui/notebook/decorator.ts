import type { Cell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';

import '../../../../../style/notebook.css';
import { sourceOf } from '../../../../engine/activity/change';
import type {
  ActivityUpdate,
  IMark,
  ICellActivity
} from '../../../../engine/activity/activityState';
import { plainLines } from '../../../../engine/core/lineEnds';
import { hashText } from '../../../../engine/core/text';
import type { OpenNotebook } from '../../documents/openNotebook';
import { levelOf } from '../access';
import type { IUi } from '../context';
import { batched } from '../redraw';
import { AccessSign } from './accessSign';
import { Band } from './band';
import { CellBadges } from './cellBadges';
import { ProposalCards } from './proposalCards';

const TICK_MS = 500;
const REPLAN_MS = 200;

/** Shows in one view of a notebook what agents do there. It redraws only the cells that changed. */
export class Decorator {
  constructor(
    private _ui: IUi,
    private _panel: NotebookPanel,
    private _notebook: OpenNotebook
  ) {
    const { activity, changed, engine, redraw } = _ui;
    const { context } = _panel;
    this._band = new Band(_ui, _panel);
    this._cards = new ProposalCards(_ui, _panel);
    const sign = new AccessSign(_ui.trans);
    const { toolbar } = _panel;
    void (
      toolbar.insertAfter('spacer', 'agentAccess', sign) ||
      toolbar.addItem('agentAccess', sign)
    );
    const showLevel = (): void => {
      sign.level = levelOf(context.model);
      redraw();
    };
    const replan = batched(() => {
      if (activity.proposals.some(({ path }) => path === context.path)) {
        engine.notify({ type: 'changed', path: context.path });
      }
    }, REPLAN_MS);

    // With the panel as their context, these connections end when it closes.
    changed.connect(() => this._draw(), _panel);
    context.model.metadataChanged.connect(showLevel, _panel);
    context.model.contentChanged.connect(replan, _panel);
    _notebook.idsChanged.connect(() => {
      this._listChanged = true;
      redraw();
    }, _panel);
    activity.changed.connect((_, update) => this._note(update), _panel);
    showLevel();
    replan();
    this._draw();
  }

  get activeMark(): IMark | undefined {
    const cell = this._panel.content.activeCell;
    return this._activityOf((cell && this._ids.get(cell)) ?? '').mark;
  }

  private _draw(): void {
    if (this._panel.isDisposed) {
      return;
    }
    if (this._listChanged) {
      this._listCells();
    }
    const outdated = [...this._outdated];
    this._outdated.clear();
    outdated.forEach(id => this._drawCell(id));

    // What takes up room above the user's cursor waits until they stop typing.
    const typing = this._panel.node.contains(
      this._ui.userInput.typingIn ?? null
    );
    const drawn = [
      this._band.draw(typing),
      this._cards.draw(this._cells, typing)
    ];
    if (drawn.includes(false) || this._outdated.size) {
      this._tick();
    }
  }

  private _drawCell(id: string): void {
    const cell = this._cells.get(id);
    if (!cell) {
      return;
    }
    const state = this._activityOf(id);
    const mark = isOvertaken(state, cell) ? undefined : state.mark;
    const { running } = state;
    if (state.mark && !mark) {
      this._ui.engine.owner
        .clearMark(this._panel.context.path, id)
        .catch(() => undefined);
    }
    const level = levelOf(cell.model);
    if (mark || running || level !== 'write' || this._badges.has(cell)) {
      const badges = this._badges.get(cell) ?? new CellBadges(this._ui, cell);
      this._badges.set(cell, badges);
      badges.draw({ mark, running, level });
    }
    if (running) {
      this._outdated.add(id);
    }
  }

  private _activityOf(id: string): ICellActivity {
    return this._ui.activity.cell(this._panel.context.path, id);
  }

  private _note(update: ActivityUpdate): void {
    if (update.type === 'setCell' && update.path === this._panel.context.path) {
      this._outdated.add(update.id);
    } else if (['reset', 'rename', 'abandon'].includes(update.type)) {
      this._cells.forEach((_, id) => this._outdated.add(id));
    }
  }

  private _listCells(): void {
    const { cells } = this._notebook;
    this._listChanged = false;
    this._cells.clear();
    this._panel.content.widgets.forEach((cell, index) => {
      const { id } = cells[index];
      this._cells.set(id, cell);
      if (!this._ids.has(cell)) {
        this._watch(cell);
      }
      if (this._ids.get(cell) !== id) {
        this._ids.set(cell, id);
        this._outdated.add(id);
      }
    });
  }

  private _watch(cell: Cell): void {
    cell.model.sharedModel.changed.connect((_, change) => {
      const id = this._ids.get(cell)!;
      const marked = change.sourceChange && this._activityOf(id).mark;
      if (marked || change.metadataChange) {
        this._outdated.add(id);
        this._ui.redraw();
      }
    }, cell);
  }

  private _badges = new WeakMap<Cell, CellBadges>();
  private _band: Band;
  private _cards: ProposalCards;
  private _cells = new Map<string, Cell>();
  private _ids = new WeakMap<Cell, string>();
  private _listChanged = true;
  /** The ids of the cells to draw next time. */
  private _outdated = new Set<string>();
  private _tick = batched(() => this._draw(), TICK_MS);
}

/** Whether a marked cell's text is no longer what the agent wrote or ran. */
function isOvertaken({ mark, ranHash }: ICellActivity, cell: Cell): boolean {
  if (!mark) {
    return false;
  }
  const source = plainLines(cell.model.sharedModel.getSource());
  return mark.edit?.after
    ? source !== sourceOf(mark.edit.after.cell)
    : hashText(source) !== ranHash;
}
