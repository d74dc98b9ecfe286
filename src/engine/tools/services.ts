import type { Activity } from '../activity/activity';
import type { AiCommands } from '../../hosts/page/bridge/aiCommands';
import type { CommandBridge } from '../../hosts/page/bridge/commandBridge';
import type { Folders } from '../storage/folders';
import type { Opener } from '../../hosts/page/bridge/opener';
import type { Restrictions } from '../commands/restrictions';
import type { Fields } from '../core/errors';
import type { Creator } from '../documents/creator';
import type { Focus } from '../../hosts/page/documents/focus';
import type { LatestCopies } from '../notebooks/latestCopies';
import type { NotebookEditor } from '../notebooks/notebookEditor';
import type { Notebooks } from '../notebooks/notebooks';
import type { OpenDocuments } from '../../hosts/page/documents/openDocuments';
import type { Storage } from '../storage/storage';
import type { TextFiles } from '../documents/textFiles';
import type { OtherNames } from '../guardrails/otherNames';
import type { Kernels } from '../../hosts/page/kernels/sessions';
import type { Runner } from '../runs/runner';
import type { TabChannel } from '../../hosts/page/tabs/channel';
import type { Claims } from '../../hosts/page/tabs/claims';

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
