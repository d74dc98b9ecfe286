import type {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ILabShell, ILabStatus } from '@jupyterlab/application';
import { PageConfig } from '@jupyterlab/coreutils';
import {
  IDocumentManager,
  IDocumentWidgetOpener
} from '@jupyterlab/docmanager';
import type { IDocumentWidget } from '@jupyterlab/docregistry';
import { INotebookCellExecutor } from '@jupyterlab/notebook';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import type { ReadonlyJSONObject } from '@lumino/coreutils';

import type { IFingerprint } from '../engine/core/fingerprint';
import { setServerToken } from '../engine/core/secrets';
import { commandOf } from '../engine/guardrails/actions';
import { TOOLS } from '../engine/tools';
import type { IPage } from '../hosts/page/buildPage';
import { buildPage } from '../hosts/page/buildPage';
import { PAGE_CALLER } from '../hosts/page/pageCaller';
import { PLUGIN_ID } from '../hosts/page/settingsLoader';
import { Registration } from '../hosts/page/webmcp/registration';
import { IWebMCPRegistry } from '../tokens';
import { IWebMCPPage } from './services';

export const mainPlugin: JupyterFrontEndPlugin<IPage> = {
  id: PLUGIN_ID,
  description: 'Registers WebMCP tools that read, edit and run notebooks.',
  autoStart: true,
  provides: IWebMCPPage,
  requires: [IDocumentManager, IDocumentWidgetOpener, INotebookCellExecutor],
  // One settings file that does not parse takes the whole registry down.
  optional: [ISettingRegistry, ILabShell, ILabStatus],
  activate
};

export const registryPlugin: JupyterFrontEndPlugin<IWebMCPRegistry> = {
  id: 'jupyter-webmcp:registry',
  description: 'Lets other extensions add tools.',
  provides: IWebMCPRegistry,
  requires: [IWebMCPPage],
  activate: (_app, page: IPage) => page.registry
};

function activate(
  app: JupyterFrontEnd,
  documentManager: IDocumentManager,
  opener: IDocumentWidgetOpener,
  executor: INotebookCellExecutor,
  settingRegistry: ISettingRegistry | null,
  labShell: ILabShell | null,
  status: ILabStatus | null
): IPage {
  setServerToken(
    app.serviceManager.serverSettings.token,
    JSON.parse(PageConfig.getOption('webmcpTokens') || '[]') as IFingerprint[]
  );
  const page = buildPage({
    app,
    executor,
    settingRegistry,
    showsOneDocument: !labShell,
    status
  });
  const { engine, registry, waysIn } = page;

  opener.opened.connect((_, widget) => page.open.track(widget));
  for (const widget of app.shell.widgets('main')) {
    if (documentManager.contextForWidget(widget)) {
      page.open.track(widget as IDocumentWidget);
    }
  }

  for (const tool of TOOLS) {
    app.commands.addCommand(commandOf(tool.name), {
      label: tool.title,
      caption: tool.description,
      describedBy: () => ({
        args: tool.arguments.schema() as unknown as ReadonlyJSONObject
      }),
      execute: async args =>
        (await engine.call(tool.name, args, PAGE_CALLER)).result
    });
  }
  new Registration(registry, engine, webmcp =>
    waysIn.update({ webmcp })
  ).start();
  return page;
}
