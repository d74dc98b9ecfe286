import type { Cell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';

import '../../../../../style/notebook.css';
import { sourceOf } from '../../../../engine/activity/change';
import type {
  IMark,
  NotebookActivity
} from '../../../../engine/activity/notebookActivity';
import { plainLines } from '../../../../engine/core/lineEnds';
import { hashText } from '../../../../engine/core/text';
import type { OpenDocument } from '../../documents/openDocument';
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
    private _document: OpenDocument
  ) {
    const { activity, changed } = _ui;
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
      activity.announce();
    };
    const replan = batched(
      () => void activity.proposals.replan(context.path),
      REPLAN_MS
    );

    // With the panel as their context, these connections end when it closes.
    changed.connect(() => this._draw(), _panel);
    context.model.metadataChanged.connect(showLevel, _panel);
    context.model.contentChanged.connect(replan, _panel);
    context.model.cells.changed.connect(() => {
      this._listChanged = true;
      activity.announce();
    }, _panel);
    showLevel();
    replan();
    this._draw();
  }

  get activeMark(): IMark | undefined {
    const cell = this._panel.content.activeCell;
    return this._state?.marks.get((cell && this._ids.get(cell)) ?? '');
  }

  private _draw(): void {
    if (this._panel.isDisposed) {
      return;
    }
    if (this._listChanged) {
      this._listCells();
    }
    const state = this._follow();
    const outdated = [...this._outdated];
    this._outdated.clear();
    outdated.forEach(id => this._drawCell(id, state));

    // What takes up room above the user's cursor waits until they stop typing.
    const typing = this._panel.node.contains(
      this._ui.userInput.typingIn ?? null
    );
    const drawn = [
      this._band.draw(state, typing),
      this._cards.draw(this._cells, typing)
    ];
    if (drawn.includes(false) || this._outdated.size) {
      this._tick();
    }
  }

  private _drawCell(id: string, state: NotebookActivity): void {
    const cell = this._cells.get(id);
    if (!cell) {
      return;
    }
    if (isOvertaken(state, id, cell)) {
      state.clearMark(id);
    }
    const mark = state.marks.get(id);
    const run = state.runsOf(id).find(each => each.agent && each.startedAt);
    const level = levelOf(cell.model);
    if (mark || run || level !== 'write' || this._badges.has(cell)) {
      const badges = this._badges.get(cell) ?? new CellBadges(this._ui, cell);
      this._badges.set(cell, badges);
      badges.draw({ mark, run, level });
    }
    if (run) {
      this._outdated.add(id);
    }
  }

  /** The activity under the notebook's path, which a rename can change. */
  private _follow(): NotebookActivity {
    const state = this._ui.activity.notebook(this._panel.context.path);
    if (state !== this._state) {
      this._state = state;
      state.cellChanged.connect((_, id) => this._outdated.add(id), this._panel);
      this._cells.forEach((_, id) => this._outdated.add(id));
    }
    return state;
  }

  private _listCells(): void {
    const { cells } = this._ui.page.notebooks.of(this._document);
    this._listChanged = false;
    this._cells.clear();
    this._panel.content.widgets.forEach((cell, index) => {
      const { id } = cells[index];
      this._cells.set(id, cell);
      if (!this._ids.has(cell)) {
        this._watch(id, cell);
      }
    });
  }

  private _watch(id: string, cell: Cell): void {
    this._ids.set(cell, id);
    this._outdated.add(id);
    cell.model.sharedModel.changed.connect((_, change) => {
      const marked = change.sourceChange && this._state?.marks.has(id);
      if (marked || change.metadataChange) {
        this._outdated.add(id);
        this._ui.activity.announce();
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
  private _state?: NotebookActivity;
  private _tick = batched(() => this._draw(), TICK_MS);
}

/** Whether a marked cell's text is no longer what the agent wrote or ran. */
function isOvertaken(state: NotebookActivity, id: string, cell: Cell): boolean {
  const mark = state.marks.get(id);
  if (!mark) {
    return false;
  }
  const source = plainLines(cell.model.sharedModel.getSource());
  return mark.edit?.after
    ? source !== sourceOf(mark.edit.after.cell)
    : hashText(source) !== state.ranHashes.get(id);
}
