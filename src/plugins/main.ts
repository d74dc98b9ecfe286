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

import { Activity } from '../engine/activity/activity';
import { UserInput } from '../hosts/page/userInput';
import { CallBoard } from '../engine/calls/board';
import { DEFAULT_AGENT } from '../engine/calls/caller';
import { CallTable } from '../engine/calls/pendingCalls';
import { Dialogs } from '../hosts/page/dialogs/dialogs';
import { Dispatcher } from '../engine/calls/dispatcher';
import { ToolRegistry } from '../hosts/page/tools/registry';
import { Router } from '../hosts/page/tabs/router';
import { followSettingTools } from '../hosts/page/tools/settingTools';
import type { IFingerprint } from '../engine/core/fingerprint';
import { setServerToken } from '../engine/core/secrets';
import { commandOf } from '../engine/guardrails/actions';
import type { IPolicy } from '../engine/guardrails/policy';
import { TabChannel } from '../hosts/page/tabs/channel';
import { Claims } from '../hosts/page/tabs/claims';
import { IWebMCPRegistry } from '../tokens';
import { TOOLS } from '../engine/tools';
import { serveSearches } from '../engine/results/documentSearch';
import { Registration } from '../hosts/page/webmcp/registration';
import { buildPage } from '../hosts/page/buildPage';
import { IWebMCPServices } from './services';
import { PLUGIN_ID, SettingsLoader } from '../hosts/page/settingsLoader';

export const mainPlugin: JupyterFrontEndPlugin<IWebMCPServices> = {
  id: PLUGIN_ID,
  description: 'Registers WebMCP tools that read, edit and run notebooks.',
  autoStart: true,
  provides: IWebMCPServices,
  requires: [IDocumentManager, IDocumentWidgetOpener, INotebookCellExecutor],
  // One settings file that does not parse takes the whole registry down.
  optional: [ISettingRegistry, ILabShell, ILabStatus],
  activate
};

export const registryPlugin: JupyterFrontEndPlugin<IWebMCPRegistry> = {
  id: 'jupyter-webmcp:registry',
  description: 'Lets other extensions add tools.',
  provides: IWebMCPRegistry,
  requires: [IWebMCPServices],
  activate: (_app, services: IWebMCPServices) => services.registry
};

function activate(
  app: JupyterFrontEnd,
  documentManager: IDocumentManager,
  opener: IDocumentWidgetOpener,
  executor: INotebookCellExecutor,
  settingRegistry: ISettingRegistry | null,
  labShell: ILabShell | null,
  status: ILabStatus | null
): IWebMCPServices {
  setServerToken(
    app.serviceManager.serverSettings.token,
    JSON.parse(PageConfig.getOption('webmcpTokens') || '[]') as IFingerprint[]
  );
  const scope = new URL(PageConfig.getBaseUrl(), location.href).pathname;
  const claims = new Claims(scope);
  const channel = new TabChannel(scope, claims);
  const activity = new Activity(scope);
  const userInput = new UserInput();
  const settings = new SettingsLoader(settingRegistry, channel);
  const policy = (): IPolicy => settings.policy;
  const calls = new CallTable();
  const dialogs = new Dialogs(calls, userInput);
  const router = new Router(claims, channel);
  const registry = new ToolRegistry();
  const page = buildPage({
    app,
    activity,
    calls: new CallBoard(calls, dialogs, router, policy),
    channel,
    claims,
    executor,
    scope,
    showsOneDocument: !labShell,
    status,
    userInput
  });
  serveSearches(page);

  opener.opened.connect((_, widget) => page.open.track(widget));
  for (const widget of app.shell.widgets('main')) {
    if (documentManager.contextForWidget(widget)) {
      page.open.track(widget as IDocumentWidget);
    }
  }

  const refreshTools = followSettingTools(
    registry,
    policy,
    app.commands,
    page.bridge
  );
  settings.changed.connect(() => {
    refreshTools();
    activity.announce();
  });
  // With its settings down, JupyterLab never finishes restoring.
  const ready = settings.load().then(() => settingRegistry && app.restored);
  const dispatcher = new Dispatcher({
    activity,
    calls,
    dialogs,
    page,
    policy,
    ready,
    registry,
    router
  });

  for (const tool of TOOLS) {
    app.commands.addCommand(commandOf(tool.name), {
      label: tool.title,
      caption: tool.description,
      describedBy: () => ({
        args: tool.arguments.schema() as unknown as ReadonlyJSONObject
      }),
      execute: async args =>
        (await dispatcher.call(tool.name, args, { agent: DEFAULT_AGENT }))
          .result
    });
  }
  new Registration(registry, dispatcher, activity).start();
  return { activity, dispatcher, page, policy, registry, userInput };
}
