import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { INotebookTracker } from '@jupyterlab/notebook';
import type { TranslationBundle } from '@jupyterlab/translation';
import type { ISignal } from '@lumino/signaling';

import type { Activity } from '../../../engine/activity/activity';
import type { UserInput } from '../userInput';
import type { ToolRegistry } from '../tools/registry';
import type { IPolicy } from '../../../engine/guardrails/policy';
import type { IPage } from '../../../engine/tools/services';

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
export interface IUi {
  activity: Activity;
  app: JupyterFrontEnd;
  /** `activity.changed`, at most a few times a second. */
  changed: ISignal<unknown, void>;
  page: IPage;
  policy: () => IPolicy;
  registry: ToolRegistry;
  tracker: INotebookTracker;
  trans: TranslationBundle;
  userInput: UserInput;
}
