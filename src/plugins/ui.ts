import type {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ILayoutRestorer } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { INotebookTracker } from '@jupyterlab/notebook';
import { IStatusBar } from '@jupyterlab/statusbar';
import { ITranslator, nullTranslator } from '@jupyterlab/translation';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import { tellOfOutsideText } from '../hosts/page/ui/changes/outsideText';
import { addCommands } from '../hosts/page/ui/commands';
import type { IUi } from '../hosts/page/ui/context';
import { batched } from '../hosts/page/ui/redraw';
import { AgentPanel } from '../hosts/page/ui/panel/agentPanel';
import { Presence } from '../hosts/page/ui/presence';
import { StatusItem } from '../hosts/page/ui/status/statusItem';
import type { IPage } from '../hosts/page/buildPage';
import { IWebMCPPage } from './services';

const REDRAW_MS = 100;

export const uiPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-webmcp:ui',
  description: 'Shows what agents do, and gives the owner their controls.',
  autoStart: true,
  requires: [IWebMCPPage, INotebookTracker],
  optional: [ITranslator, IStatusBar, ICommandPalette, ILayoutRestorer],
  activate
};

function activate(
  app: JupyterFrontEnd,
  page: IPage,
  tracker: INotebookTracker,
  translator: ITranslator | null,
  statusBar: IStatusBar | null,
  palette: ICommandPalette | null,
  restorer: ILayoutRestorer | null
): void {
  const changed = new Signal<unknown, void>({});
  const redraw = batched(() => changed.emit(), REDRAW_MS);
  const { activity } = page.engine;
  for (const part of [activity, page.registry, page.state, page.waysIn]) {
    (part.changed as ISignal<unknown, unknown>).connect(redraw);
  }
  const trans = (translator ?? nullTranslator).load('jupyter_webmcp');
  const ui: IUi = { ...page, activity, app, changed, redraw, tracker, trans };

  addCommands(ui, new Presence(ui), palette);
  tellOfOutsideText(ui);
  const panel = new AgentPanel(ui);
  app.shell.add(panel, 'right', { rank: 1000, type: 'Agent' });
  restorer?.add(panel, panel.id);
  statusBar?.registerStatusItem('jupyter-webmcp:status', {
    item: new StatusItem(ui),
    align: 'left',
    rank: 1000
  });
}
