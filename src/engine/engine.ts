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
import { Follower } from './documents/follower';
import { Holders } from './documents/holders';
import { TextFiles } from './documents/textFiles';
import { Watcher } from './documents/watcher';
import { OtherNames } from './guardrails/otherNames';
import { passes } from './guardrails/policy';
import type { IHost } from './host';
import { KernelControl } from './kernels/kernelControl';
import { KernelNews } from './kernels/kernelNews';
import { Kernels } from './kernels/kernels';
import { NotebookEditor } from './notebooks/notebookEditor';
import { Notebooks } from './notebooks/notebooks';
import { Proposals } from './notebooks/proposals';
import { Saves } from './notebooks/saves';
import { Undo } from './notebooks/undo';
import { UnsavedEdits } from './notebooks/unsavedEdits';
import type { EngineEvent, IEngine } from './ports/engine';
import { Context } from './results/context';
import { Presenters } from './results/presenters';
import { Reader } from './results/reader';
import { CellRunner } from './runs/cellRunner';
import { CodeRunner } from './runs/codeRunner';
import { OutputWriters } from './runs/outputWriter';
import { Presence } from './runs/presence';
import { Runs } from './runs/runs';
import { UserCells } from './runs/userCells';
import { Files } from './storage/files';
import { Folders } from './storage/folders';
import { assertToolAllowed, TOOLS } from './tools';
import { saveNotebook } from './tools/notebookFiles';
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
  const presence = new Presence(windows, host.kernels);
  const holders = new Holders(presence.windows);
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
  const proposals = new Proposals(activity);
  const follower = new Follower({ activity, files, holders, proposals });
  const unsavedEdits = new UnsavedEdits(state);
  const stores = {
    activity,
    creator,
    documents,
    files,
    follower,
    holders,
    otherNames,
    unsavedEdits
  };
  const notebooks = new Notebooks(stores);
  const textFiles = new TextFiles(stores);
  const maySave = (): boolean =>
    passes(() => assertToolAllowed(state.policy, saveNotebook, {}));
  const saves = new Saves({ ...stores, maySave, notebooks });
  const watcher = new Watcher(windows, follower, async ({ id, kind, path }) =>
    ({ notebook: notebooks, text: textFiles })[kind]?.takeIn(
      documents.at(path),
      id,
      { isPoll: true }
    )
  );
  const restrictions = new Restrictions({
    notebooks,
    otherNames,
    textFiles,
    windows
  });
  const kernels = new Kernels(host.kernels, presence.windows, holders);
  const kernelNews = new KernelNews(state);
  const presenters = new Presenters(activity, kernels, holders, host);
  const runs = new Runs();
  const writers = new OutputWriters({ holders, notebooks, presence, saves });
  const pending = new PendingCalls();
  const dialogs = new Dialogs(pending, windows);
  const undo = new Undo(notebooks, saves, activity);
  // Each part below declares which of these it takes.
  const parts = {
    ...stores,
    folders,
    kernelNews,
    kernels,
    notebooks,
    presence,
    presenters,
    proposals,
    restrictions,
    runs,
    saves,
    textFiles,
    windows,
    writers,
    keepAlive: () => host.keepAlive()
  };
  const userCells = new UserCells(parts);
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
    saves,
    textFiles
  };
  const dispatcher = new Dispatcher({
    activity,
    dialogs,
    host,
    pending,
    services
  });

  const changed = (path: string): void =>
    void notify({ type: 'changed', path }).catch(() => undefined);
  presence.returned.connect((_, path) => changed(path));

  async function notify(event: EngineEvent): Promise<void> {
    switch (event.type) {
      case 'changed':
        // The ids that an agent holds are matched to cells before the user edits any.
        if (documents.has(event.path)) {
          await notebooks.follow(documents.at(event.path));
          await proposals.replan(event.path);
          follower.keepOnly(await windows.documents());
          userCells.watchSoon();
          await writers.of(documents.at(event.path)).followHolder();
        }
        return;
      case 'saved':
        return documents.at(event.path).ids.rememberUnstored(event.ids);
      case 'renamed':
        for (const part of [documents, kernelNews, pending, unsavedEdits]) {
          part.rename(event.oldPath, event.newPath);
        }
        return activity.apply({ ...event, type: 'rename' });
      case 'agentsConnected':
        return watcher.noteConnected(event.count);
      case 'dialogShown':
        return pending.find(event.callId)?.showsDialog(event.windowId);
      case 'progress':
        return pending.find(event.callId)?.report(event.message);
      case 'kernelShown':
        return userCells.watchNewKernels();
      case 'userCell':
        return userCells.notify(event);
      default:
        return runs.notify(event);
    }
  }

  return {
    call: (name, input, caller) => {
      holders.latestWindowId = caller.windowId;
      watcher.noteCall();
      userCells.watchSoon();
      return dispatcher.call(name, input, caller);
    },
    cancel: async requestId => dispatcher.cancel(requestId),
    notify,
    activity: async () => {
      watcher.noteWindow();
      // It may be back from a network cut, with a cell that was taken over.
      void windows.documents().then(
        all => all.forEach(each => changed(each.path)),
        () => undefined
      );
      return activity.snapshot();
    },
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
