import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { INotebookTracker } from '@jupyterlab/notebook';
import type { TranslationBundle } from '@jupyterlab/translation';
import type { ISignal } from '@lumino/signaling';

import type { ActivityState } from '../../../engine/activity/activityState';
import type { IPage } from '../buildPage';

/** The guardrails keep agents from every command with this prefix. */
const OWNER = 'jupyter-webmcp-owner:';

export const COMMANDS = {
  showTools: `${OWNER}show-tools`,
  showPanel: `${OWNER}show-panel`,
  pause: `${OWNER}pause`,
  setAccess: `${OWNER}set-access`,
  showChange: `${OWNER}show-change`,
  undoAll: `${OWNER}undo-all`
} as const;

export const PANEL_ID = 'jupyter-webmcp-panel';

/** What every part of the user interface works with. */
export interface IUi extends IPage {
  activity: ActivityState;
  app: JupyterFrontEnd;
  /** Emitted when there may be something new to show, at most a few times a second. */
  changed: ISignal<unknown, void>;
  /** Has `changed` emitted soon. */
  redraw: () => void;
  tracker: INotebookTracker;
  trans: TranslationBundle;
}
