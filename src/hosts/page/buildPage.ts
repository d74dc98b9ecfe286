import type { ILabStatus, JupyterFrontEnd } from '@jupyterlab/application';
import { PageConfig } from '@jupyterlab/coreutils';
import type {
  INotebookCellExecutor,
  INotebookModel
} from '@jupyterlab/notebook';

import type { Activity } from '../../engine/activity/activity';
import type { UserInput } from './userInput';
import { AiCommands } from './bridge/aiCommands';
import { CommandBridge } from './bridge/commandBridge';
import { CommandChecks } from '../../engine/commands/commandChecks';
import { FocusGuard } from './bridge/focusGuard';
import { Folders } from '../../engine/storage/folders';
import { Opener } from './bridge/opener';
import { Restrictions } from '../../engine/commands/restrictions';
import { Creator } from '../../engine/documents/creator';
import { Focus } from './documents/focus';
import { LatestCopies } from '../../engine/notebooks/latestCopies';
import { LiveCopies } from '../../engine/documents/holders';
import { keepLevelsOnMerge } from './documents/levels';
import { NotebookEditor } from '../../engine/notebooks/notebookEditor';
import { Notebooks } from '../../engine/notebooks/notebooks';
import type { OpenDocument } from './documents/openDocument';
import { OpenDocuments } from './documents/openDocuments';
import { RunOutputs } from '../../engine/runs/runOutputs';
import { SharedRooms } from './documents/sharedRooms';
import { Storage } from '../../engine/storage/storage';
import { TextFiles } from '../../engine/documents/textFiles';
import { OtherNames } from '../../engine/guardrails/otherNames';
import { Connections } from './kernels/connections';
import { claimKernels } from './kernels/kernelClaims';
import { Kernels } from './kernels/sessions';
import { Runner } from '../../engine/runs/runner';
import type { TabChannel } from './tabs/channel';
import type { Claims } from './tabs/claims';
import { TOOLS } from '../../engine/tools';
import type { ICallBoard, IPage } from '../../engine/tools/services';

export interface IPageParts {
  app: JupyterFrontEnd;
  activity: Activity;
  calls: ICallBoard;
  channel: TabChannel;
  claims: Claims;
  executor: INotebookCellExecutor;
  /** Tells apart the Jupyters that share an origin. */
  scope: string;
  showsOneDocument: boolean;
  status: ILabStatus | null;
  userInput: UserInput;
}

/** Builds the parts that tools work with, and joins them. */
export function buildPage(parts: IPageParts): IPage {
  const { app, activity, channel, claims, showsOneDocument, userInput } = parts;
  const { commands, serviceManager } = app;
  const isLite = !!document.querySelector('[data-jupyter-lite-root]');
  const storage = new Storage(serviceManager.contents, isLite);
  const open = new OpenDocuments({ storage, claims });
  const rooms = new SharedRooms(serviceManager, app.docRegistry, open, {
    storage,
    claims
  });
  const copies = new LiveCopies(open, rooms, claims);
  const otherNames: OtherNames = new OtherNames({
    storage,
    isRestricted: path => restrictions.isRestricted(path),
    mayHaveJupytext:
      !isLite && PageConfig.getOption('webmcpJupytext') !== 'false'
  });
  const notebooks = new Notebooks(copies, storage, parts.scope, otherNames);
  const textFiles = new TextFiles(copies, storage, otherNames);
  const latest = new LatestCopies(notebooks, claims, channel);
  const connections = new Connections(serviceManager, isLite);
  const kernels = new Kernels(serviceManager, connections, activity);
  const ai = new AiCommands(commands);
  const folders = new Folders(ai, storage);
  const restrictions = new Restrictions(
    open,
    notebooks,
    claims,
    channel,
    otherNames
  );
  const shared = {
    activity,
    ai,
    channel,
    claims,
    folders,
    kernels,
    notebooks,
    open,
    otherNames,
    restrictions,
    storage
  };

  open.added.connect((_, document) => {
    if (document.kind === 'notebook') {
      follow(document, notebooks, connections, activity);
    }
  });
  serviceManager.contents.fileChanged.connect(
    (_, { type, oldValue, newValue }) => {
      if (type === 'rename' && oldValue?.path && newValue?.path) {
        notebooks.rename(oldValue.path, newValue.path);
        textFiles.rename(oldValue.path, newValue.path);
        activity.rename(oldValue.path, newValue.path);
      }
    }
  );
  if (isLite) {
    claimKernels(serviceManager, claims);
  }
  return {
    ...shared,
    app: {
      name: isLite ? 'JupyterLite' : app.name,
      version: app.version,
      showsOneDocument
    },
    bridge: new CommandBridge(
      commands,
      TOOLS,
      restrictions,
      new CommandChecks(shared),
      new FocusGuard(app.shell, userInput.typing)
    ),
    calls: parts.calls,
    creator: new Creator(storage, claims, otherNames),
    editor: new NotebookEditor(notebooks, activity, userInput, shared),
    focus: new Focus(() => app.shell.currentWidget, open, notebooks),
    latest,
    opener: new Opener({
      ...shared,
      commands,
      shell: app.shell,
      showsOneDocument,
      typing: userInput.typing
    }),
    runner: new Runner(
      parts.executor,
      latest,
      new RunOutputs(notebooks, claims, channel),
      activity,
      parts.status
    ),
    textFiles
  };
}

/** Keeps track of an open notebook's runs, whoever starts them, its ids and its levels. */
function follow(
  document: OpenDocument,
  notebooks: Notebooks,
  connections: Connections,
  activity: Activity
): void {
  const { context } = document;
  keepLevelsOnMerge(context.model as INotebookModel);
  connections.follow(context.sessionContext, nativeId => {
    const cellId = notebooks.of(document).idOf(nativeId);
    return cellId
      ? { cellId, activity: activity.notebook(context.path) }
      : undefined;
  });
  void document.loaded.then(() => {
    // Ids that an agent holds are matched to cells before the user edits any.
    if (!context.isDisposed && notebooks.knows(context.path)) {
      notebooks.of(document);
    }
  });
}
