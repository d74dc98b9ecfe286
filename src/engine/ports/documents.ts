import type * as nbformat from '@jupyterlab/nbformat';

import type { Fields } from '../core/errors';
import type { Access } from '../guardrails/access';
import type { Stat } from './storage';

/** The access levels in one copy of a notebook. */
export interface ILevels {
  notebook: Access;
  /** Only the restricted ones. Another copy may know a cell by any of the three. */
  cells: { id?: string; digest: string; index: number; access: Access }[];
}

/** A cell of an open notebook, as it was when that was last loaded or saved. */
export interface ISavedCell {
  id: string;
  digest: string;
  access: Access;
}

/** A document whose model is in a window. */
export interface IOpenDocument {
  /** Lasts until it closes, also through a rename. */
  id: string;
  windowId: string;
  path: string;
  /** `notebook`, `text`, or the name of another kind of model. */
  kind: string;
  loading?: boolean;
  /** It has work that is not saved. */
  edited?: boolean;
  /** With jupyter-collaboration every window's copy is live. */
  shared?: boolean;
  /** When the stored file that this copy came from was written. */
  modified?: string;
  /** Of that file, where the server gives one. */
  hash?: string;
  /** For whom this copy wrote that file, if it did. */
  savedBy?: 'user' | 'agent';
  /** As they are now, and as they were when it was last loaded or saved. */
  levels?: ILevels[];
}

/** A cell without its outputs and attachments, which can be large. */
export interface ICellText {
  id: string;
  /** The id in the model, where that is another. */
  nativeId?: string;
  type: string;
  source: string;
  metadata: Fields;
  executionCount: number | null;
}

export interface IUserRun {
  cellId: string;
  kernelId: string;
  /** Of the source that ran. */
  hash: string;
  /** Its start has not been told before. */
  isNew: boolean;
  status: string;
}

export type RunState = 'running' | 'queued';

/** How an open notebook differs from an earlier version of it. */
export interface INotebookDelta {
  version: number;
  /** An engine has given the cells their ids. */
  named: boolean;
  storesIds: boolean;
  /** All ids, if cells have come, gone or moved. */
  order?: string[];
  cells: ICellText[];
  /** All of them, if it has been loaded or saved since. */
  savedCells?: ISavedCell[];
  metadata?: Fields;
  /** The blank cell that JupyterLab shows in a notebook that has none. */
  placeholderId?: string;
  typingIn?: string;
  /** The user's runs that the kernel has not finished. */
  busy: Record<string, RunState>;
  /** The user's runs since the last time of asking, oldest first. */
  userRuns: IUserRun[];
}

/** What a run leaves in a cell. */
export interface IExecution {
  outputs: readonly nbformat.IOutput[];
  executionCount: number | null;
  trusted: boolean;
  /** The request that made the outputs. */
  messageId?: string;
  /** More are to come. */
  isRunning?: boolean;
}

/** In a list, each index counts on the operations before it. */
export type CellOperation = { id: string; index: number } & (
  | { type: 'insert'; cell: nbformat.ICell }
  | { type: 'delete' }
  | {
      type: 'update';
      source: string;
      tags?: string[];
      /** Replaces all its metadata and attachments. */
      whole?: { metadata: Fields; attachments: Fields };
      clear?: { executionCount: number | null };
    }
  | { type: 'setOutputs'; execution: IExecution }
);

export interface INotebookUpdate {
  /** The version that it was planned on. */
  since: number;
  operations: CellOperation[];
  /** Keys to set, or to remove for `null`. */
  metadata?: Fields;
}

export interface IIdentifiedCell {
  id: string;
  cell: nbformat.ICell;
}

export interface INotebookContent {
  cells: readonly IIdentifiedCell[];
  metadata: Fields;
}

/** What an open document held when it was last loaded or saved, or took in its file. */
export interface IStoredCopy {
  /** Counts those times. */
  serial: number;
  content: INotebookContent | string;
}

/** The outcome of merging a file into an open document. */
export interface IFileUpdate<Content> {
  /** Of the stored copy that was the merge's base. */
  serial: number;
  /** The next merge's base. */
  stored: Content;
  /** The file, unless a conflict keeps some of it out. */
  stat?: Stat;
}

export interface INotebookFileUpdate
  extends IFileUpdate<INotebookContent>, INotebookUpdate {
  minorVersion: number;
}

export interface ITextFileUpdate extends IFileUpdate<string> {
  before: string;
  after: string;
  lineEnd: string;
  /** Neither a window nor the engine wrote the file, so the user is to be told. */
  isOutside: boolean;
}

/**
 * The open documents of a window, by id. Each method waits for its document to
 * load, and those that can give `undefined` or `false` do so if it has closed.
 */
export interface IDocuments {
  /** Version 0 is an empty notebook. */
  readNotebook(id: string, since: number): Promise<INotebookDelta | undefined>;
  /** Whole cells, by id. One that has gone is left out. */
  readCells(
    id: string,
    cellIds: string[]
  ): Promise<Record<string, nbformat.ICell> | undefined>;
  nameCells(id: string, newIds: Record<string, string>): Promise<void>;
  /** Has a shared document take in its file, which would later replace a change. */
  prepareChange(id: string): Promise<void>;
  /** One undo step. Does nothing, and gives false, if what it touches has changed. */
  updateNotebook(id: string, update: INotebookUpdate): Promise<boolean>;
  readText(id: string): Promise<string | undefined>;
  /** Does nothing, and gives false, if the text is no longer `before`. */
  writeText(id: string, before: string, after: string): Promise<boolean>;
  /** Throws `CONFLICT` if a save would overwrite a newer file, or make one that has gone. */
  assertSavable(id: string): Promise<void>;
  /** A dialog that the save opens belongs to the call. */
  save(id: string, callId?: string): Promise<void>;
  /**
   * Saves a notebook with no dialog, after making a checkpoint if it has none. It
   * does not if the file has changed or gone, or the user has unsaved edits and autosave is off.
   */
  autosave(id: string): Promise<'saved' | 'otherFile' | 'usersEdits'>;
  /** Waits for a save that is under way. Gives nothing if the copy has the file `stat` in it. */
  readStored(id: string, stat: Stat): Promise<IStoredCopy | undefined>;
  /** Like `updateNotebook`. It also gives false if the copy has been saved or reloaded. */
  followNotebook(id: string, update: INotebookFileUpdate): Promise<boolean>;
  followText(id: string, update: ITextFileUpdate): Promise<boolean>;
}
