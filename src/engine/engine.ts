import { Activity } from './activity/activity';
import type { ActivityUpdate } from './activity/activityState';
import { Dialogs } from './calls/dialogs';
import { Dispatcher } from './calls/dispatcher';
import { PendingCalls } from './calls/pendingCalls';
import { CommandChecks } from './commands/commandChecks';
import { Commands } from './commands/commands';
import { Opener } from './commands/opener';
import { Restrictions } from './commands/restrictions';
import { Creator } from './documents/creator';
import { Documents } from './documents/document';
import { Holders } from './documents/holders';
import { TextFiles } from './documents/textFiles';
import { OtherNames } from './guardrails/otherNames';
import type { IHost } from './host';
import { KernelControl } from './kernels/kernelControl';
import { KernelNews } from './kernels/kernelNews';
import { Kernels } from './kernels/kernels';
import { NotebookEditor } from './notebooks/notebookEditor';
import { Notebooks } from './notebooks/notebooks';
import { Proposals } from './notebooks/proposals';
import { Undo } from './notebooks/undo';
import type { EngineEvent, IEngine } from './ports/engine';
import { Context } from './results/context';
import { Presenters } from './results/presenters';
import { Reader } from './results/reader';
import { CellRunner } from './runs/cellRunner';
import { CodeRunner } from './runs/codeRunner';
import { Runs } from './runs/runs';
import { Files } from './storage/files';
import { Folders } from './storage/folders';
import { TOOLS } from './tools';
import { ownCommands } from './tools/ownCommands';

/** Builds the engine's parts and joins them. `history` is what an earlier engine did. */
export function createEngine(
  host: IHost,
  history: readonly ActivityUpdate[] = []
): IEngine {
  const { state, storage, windows } = host;
  const activity = publishedActivity(host, history);
  const files = new Files(storage);
  const folders = new Folders(files);
  const documents = new Documents(state);
  const holders = new Holders(windows);
  const otherNames = new OtherNames({
    storage: {
      get: (path, options) => storage.get(path, options),
      readText: path => storage.readText(path),
      find: path => files.find(path)
    },
    isRestricted: (path): Promise<boolean> => restrictions.isRestricted(path),
    mayHaveJupytext: storage.mayHaveJupytext
  });
  const creator = new Creator(files, holders, otherNames);
  const stores = { activity, creator, documents, files, holders, otherNames };
  const notebooks = new Notebooks(stores);
  const textFiles = new TextFiles(stores);
  const restrictions = new Restrictions({
    notebooks,
    otherNames,
    textFiles,
    windows
  });
  const kernels = new Kernels(host.kernels, windows, holders);
  const kernelNews = new KernelNews(state);
  const presenters = new Presenters(activity, kernels, holders, host);
  const proposals = new Proposals(activity);
  const runs = new Runs();
  const pending = new PendingCalls();
  const dialogs = new Dialogs(pending, windows);
  const undo = new Undo(notebooks, activity);
  // Each part below declares which of these it takes.
  const parts = {
    ...stores,
    folders,
    kernelNews,
    kernels,
    notebooks,
    presenters,
    proposals,
    restrictions,
    runs,
    textFiles,
    windows,
    keepAlive: () => host.keepAlive()
  };
  const opener = new Opener(parts);
  const services = {
    cellRunner: new CellRunner(parts),
    codeRunner: new CodeRunner(parts),
    commands: new Commands(
      TOOLS,
      restrictions,
      new CommandChecks(parts),
      host.commands
    ),
    context: new Context(parts),
    dialogs,
    engine: host.kind,
    editor: new NotebookEditor(parts),
    folders,
    kernelControl: new KernelControl(parts),
    kernels,
    notebooks,
    opener,
    ownCommands,
    pending,
    reader: new Reader(parts),
    textFiles
  };
  const dispatcher = new Dispatcher({
    activity,
    dialogs,
    host,
    pending,
    services
  });

  async function notify(event: EngineEvent): Promise<void> {
    switch (event.type) {
      case 'changed':
        // The ids that an agent holds are matched to cells before the user edits any.
        if (documents.has(event.path)) {
          await notebooks.follow(documents.at(event.path));
          await proposals.replan(event.path);
        }
        return;
      case 'saved':
        return documents.at(event.path).ids.rememberUnstored(event.ids);
      case 'renamed':
        for (const part of [documents, kernelNews, pending]) {
          part.rename(event.oldPath, event.newPath);
        }
        return activity.apply({ ...event, type: 'rename' });
      case 'dialogShown':
        return pending.find(event.callId)?.showsDialog(event.windowId);
      case 'progress':
        return pending.find(event.callId)?.report(event.message);
      default:
        return runs.notify(event);
    }
  }

  return {
    call: (name, input, caller) => {
      holders.latestWindowId = caller.windowId;
      return dispatcher.call(name, input, caller);
    },
    cancel: async requestId => dispatcher.cancel(requestId),
    notify,
    activity: async () => activity.snapshot(),
    owner: {
      answerProposal: async (id, answer) => proposals.answer(id, answer),
      undo: (path, callIds) => undo.undo(documents.at(path), callIds),
      clearMark: async (path, id) =>
        activity.updateCell(path, id, { mark: undefined }),
      dismissBand: async path =>
        activity.updateNotebook(path, { changedBy: [] }),
      show: (windowId, path, cellId) =>
        opener.openForOwner(windows.get(windowId), path, cellId)
    }
  };
}

/** An activity whose updates go to every window, a few at a time. */
function publishedActivity(
  { windows }: IHost,
  history: readonly ActivityUpdate[]
): Activity {
  const activity = new Activity();
  history.forEach(update => activity.apply(update));
  activity.apply({ type: 'abandon' });
  windows.publish(activity.snapshot());
  const waiting: ActivityUpdate[] = [];
  activity.changed.connect((_, update) => {
    if (waiting.push(update) === 1) {
      queueMicrotask(() => windows.publish(waiting.splice(0)));
    }
  });
  return activity;
}
