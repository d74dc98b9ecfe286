import type { NotebookPanel } from '@jupyterlab/notebook';

import type { IMark } from '../../../engine/activity/activityState';
import { levelOf } from './access';
import type { IUi } from './context';
import type { Decorator } from './notebook/decorator';

/** Decorates the notebooks, from the moment that there may be something to show. */
export class Presence {
  constructor(private _ui: IUi) {
    const { activity, changed, tracker } = _ui;
    changed.connect(() => {
      if (activity.log.length || activity.proposals.length) {
        this.start();
      }
    });
    tracker.forEach(panel => void this._add(panel));
    tracker.widgetAdded.connect((_, panel) => void this._add(panel));
  }

  /** The mark on the cell that the user is in. */
  get activeMark(): IMark | undefined {
    const panel = this._ui.tracker.currentWidget;
    return panel ? this._decorators.get(panel)?.activeMark : undefined;
  }

  start(): void {
    if (!this._started) {
      this._started = true;
      this._ui.tracker.forEach(panel => void this._add(panel));
      void import('./changes/reminder').then(({ remindOfProposals }) =>
        remindOfProposals(this._ui)
      );
    }
  }

  private async _add(panel: NotebookPanel): Promise<void> {
    const { context } = panel;
    await context.ready;
    const document = this._ui.open.all.find(d => d.context === context);
    await document?.loaded;
    const notebook = document?.notebook;
    if (!notebook || panel.isDisposed) {
      return;
    }
    if (this._started) {
      const { Decorator } = await import('./notebook/decorator');
      if (!panel.isDisposed && !this._decorators.has(panel)) {
        this._decorators.set(panel, new Decorator(this._ui, panel, notebook));
      }
    } else if (
      [context.model, ...context.model.cells].some(m => levelOf(m) !== 'write')
    ) {
      this.start();
    }
  }

  private _decorators = new WeakMap<NotebookPanel, Decorator>();
  private _started = false;
}
