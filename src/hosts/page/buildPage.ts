import type { ILabStatus, JupyterFrontEnd } from '@jupyterlab/application';
import { PageConfig } from '@jupyterlab/coreutils';
import type { INotebookCellExecutor } from '@jupyterlab/notebook';
import type { ISettingRegistry } from '@jupyterlab/settingregistry';

import { ActivityState } from '../../engine/activity/activityState';
import { within } from '../../engine/core/async';
import { idSnapshot } from '../../engine/documents/cellIds';
import { Connections } from '../../engine/kernels/connections';
import type { EngineEvent } from '../../engine/ports/engine';
import type { IMethodCall } from '../../engine/ports/remote';
import { invoke } from '../../engine/ports/remote';
import type { IWindow } from '../../engine/ports/window';
import { AiCommands } from './bridge/aiCommands';
import { CommandBridge } from './bridge/commandBridge';
import { FocusGuard } from './bridge/focusGuard';
import { Opener } from './bridge/opener';
import { Connector } from './connector/connector';
import { KeeperRoute } from './connector/keeperRoute';
import { ServerSocket } from './connector/socket';
import { CallDialogs } from './dialogs/dialogs';
import { OpenDocuments } from './documents/openDocuments';
import type { OpenNotebook } from './documents/openNotebook';
import { PageDocuments } from './documents/pageDocuments';
import { SharedRooms } from './documents/sharedRooms';
import { EngineLink, START_SECONDS } from './engineLink';
import { claimKernels } from './kernels/kernelClaims';
import { PageKernels } from './kernels/pageKernels';
import { ShownCells } from './kernels/shownCells';
import { SettingsLoader } from './settingsLoader';
import { PageState } from './state';
import { PageStorage } from './storage';
import { TabChannel, WINDOW_TOPIC } from './tabs/channel';
import { Claims } from './tabs/claims';
import { tabId } from './tabs/tabId';
import { TabRoute } from './tabs/tabRoute';
import { ToolRegistry } from './tools/registry';
import { followSettingTools } from './tools/settingTools';
import { UserInput } from './userInput';
import { PageView } from './view';
import { WaysIn } from './waysIn';

export interface IPageOptions {
  app: JupyterFrontEnd;
  executor: INotebookCellExecutor;
  settingRegistry: ISettingRegistry | null;
  showsOneDocument: boolean;
  status: ILabStatus | null;
}

/** What the ways in and the user interface work with. */
export interface IPage {
  engine: EngineLink;
  open: OpenDocuments;
  registry: ToolRegistry;
  state: PageState;
  userInput: UserInput;
  waysIn: WaysIn;
}

/** Builds this page's window, and joins it to the engine. */
export function buildPage(options: IPageOptions): IPage {
  const { app, executor, settingRegistry, showsOneDocument, status } = options;
  const { commands, serviceManager, shell } = app;
  const isLite = !!document.querySelector('[data-jupyter-lite-root]');
  const scope = new URL(PageConfig.getBaseUrl(), location.href).pathname;
  const notify = (event: EngineEvent): void => engine.notify(event);

  const { contents, serverSettings } = serviceManager;
  // The server extension sets these; without it there is nothing to connect to.
  const socket =
    PageConfig.getOption('webmcpConnector') === 'true'
      ? new ServerSocket(serverSettings)
      : undefined;
  const hasKeeper = PageConfig.getOption('webmcpKeeper') === 'true';
  const claims = new Claims(scope);
  const channel = new TabChannel(scope, claims);
  const settings = new SettingsLoader(settingRegistry, channel);
  const state = new PageState(scope, settings, socket);
  const userInput = new UserInput();
  const { typing } = userInput;
  const ai = new AiCommands(commands);
  const storage = new PageStorage(serviceManager.contents, ai, isLite);
  const open = new OpenDocuments({ storage, claims });
  const rooms = new SharedRooms(serviceManager, app.docRegistry, open);
  const dialogs = new CallDialogs(userInput, notify);
  const kernels = new PageKernels(
    serviceManager,
    new Connections(notify),
    open,
    isLite
  );
  const bridge = new CommandBridge(
    commands,
    dialogs,
    new FocusGuard(shell, typing)
  );
  const registry = new ToolRegistry(dialogs, notify);
  const opener = new Opener({
    ai,
    commands,
    open,
    shell,
    showsOneDocument,
    typing
  });
  const name = isLite ? 'JupyterLite' : app.name;
  const info = { name, version: app.version, showsOneDocument };
  const autosaves = (): boolean =>
    commands.isToggled('docmanager:toggle-autosave');
  const window: IWindow = {
    id: tabId,
    commands: bridge,
    dialogs,
    documents: new PageDocuments({ ai, autosaves, dialogs, open, userInput }),
    kernels,
    tools: registry,
    view: new PageView(info, { dialogs, open, opener, shell, userInput })
  };

  settings.changed.connect(
    followSettingTools(registry, () => state.policy, commands, bridge)
  );
  const activity = new ActivityState();
  // With its settings down, JupyterLab never finishes restoring.
  const ready = settings.load().then(() => settingRegistry && app.restored);
  const started = within(ready, START_SECONDS * 1000);
  const serve = (call: IMethodCall): Promise<unknown> => invoke(window, call);
  channel.serve(WINDOW_TOPIC, serve);
  const route =
    socket && hasKeeper
      ? new KeeperRoute({
          activity,
          claims,
          contents,
          socket,
          serve: call => started.then(() => serve(call))
        })
      : new TabRoute({
          activity,
          channel,
          claims,
          start: async (...args) =>
            (await import('./startEngine')).startEngine(
              { channel, claims, rooms, state, storage, window },
              ...args
            )
        });
  const engine: EngineLink = new EngineLink({ activity, ready, route, state });
  const waysIn = new WaysIn();
  if (socket) {
    new Connector(
      socket,
      () => ({
        app: app.name,
        documents: hasKeeper ? claims.ownDocuments : undefined,
        paused: state.isPausedHere,
        token: serverSettings.token
      }),
      { engine, registry, waysIn }
    );
  }

  open.added.connect((_, document) =>
    document.onNotebook(notebook => {
      kernels.follow(notebook, new ShownCells(notebook, executor, status));
      report(notebook, notify);
    })
  );
  serviceManager.contents.fileChanged.connect(
    (_, { type, oldValue, newValue }) => {
      if (type === 'rename' && oldValue?.path && newValue?.path) {
        notify({
          type: 'renamed',
          oldPath: oldValue.path,
          newPath: newValue.path
        });
      }
    }
  );
  if (isLite) {
    claimKernels(serviceManager, claims);
  }
  reportAgents(waysIn, engine);
  return { engine, open, registry, state, userInput, waysIn };
}

/** Open documents follow their files while an agent is connected. A new engine has not heard of any. */
function reportAgents(waysIn: WaysIn, engine: EngineLink): void {
  let told = 0;
  const tell = (): void => {
    const count = waysIn.connectedAgents.length;
    if (count !== told) {
      told = count;
      engine.notify({ type: 'agentsConnected', count });
    }
  };
  waysIn.changed.connect(tell);
  engine.activity.changed.connect((_, { type }) => {
    if (type === 'reset') {
      told = 0;
      // The engine sends this as it is being built.
      setTimeout(tell);
    }
  });
}

/** Tells the engine when a notebook opens, runs, is saved and closes. */
function report(
  notebook: OpenNotebook,
  notify: (event: EngineEvent) => void
): void {
  const { context } = notebook;
  const changed = (): void => notify({ type: 'changed', path: context.path });
  notebook.userRuns.changed.connect(changed);
  context.disposed.connect(changed);
  context.saveState.connect((_, state) => {
    if (state === 'completed' && notebook.isNamed && !notebook.storesIds) {
      const ids = idSnapshot(
        notebook.cells,
        context.contentsModel?.last_modified ?? ''
      );
      notify({ type: 'saved', path: context.path, ids });
    }
  });
  changed();
}
