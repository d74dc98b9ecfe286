import type { Activity } from '../activity/activity';
import type { AiCommands } from '../bridge/aiCommands';
import type { CommandBridge } from '../bridge/commandBridge';
import type { Folders } from '../bridge/folders';
import type { Opener } from '../bridge/opener';
import type { Restrictions } from '../bridge/restrictions';
import type { Fields } from '../core/errors';
import type { Creator } from '../documents/creator';
import type { Focus } from '../documents/focus';
import type { LatestCopies } from '../documents/latestCopies';
import type { NotebookEditor } from '../documents/notebookEditor';
import type { Notebooks } from '../documents/notebooks';
import type { OpenDocuments } from '../documents/openDocuments';
import type { Storage } from '../documents/storage';
import type { TextFiles } from '../documents/textFiles';
import type { OtherNames } from '../guardrails/otherNames';
import type { Kernels } from '../kernels/kernels';
import type { Runner } from '../kernels/runner';
import type { TabChannel } from '../tabs/channel';
import type { Claims } from '../tabs/claims';

/** What the tools that deal with other calls may know and do. */
export interface ICallBoard {
  pending(): Fields[];
  dialogs(): Fields[];
  /** Clicks a button. Returns the id of the call that opened the dialog, if any. */
  answerDialog(button: string | number, dialogId?: string): string | undefined;
  /** The ids of our own commands that are worth listing and may be run. */
  ownCommands(): string[];
}

/** The parts of the page that handlers work with. */
export interface IPage {
  app: { name: string; version: string; showsOneDocument: boolean };
  activity: Activity;
  ai: AiCommands;
  bridge: CommandBridge;
  calls: ICallBoard;
  channel: TabChannel;
  claims: Claims;
  creator: Creator;
  editor: NotebookEditor;
  focus: Focus;
  folders: Folders;
  kernels: Kernels;
  latest: LatestCopies;
  notebooks: Notebooks;
  open: OpenDocuments;
  opener: Opener;
  otherNames: OtherNames;
  restrictions: Restrictions;
  runner: Runner;
  storage: Storage;
  textFiles: TextFiles;
}
