import type * as nbformat from '@jupyterlab/nbformat';

import type {
  IDocuments,
  INotebookDelta,
  INotebookFileUpdate,
  INotebookUpdate,
  IStoredCopy,
  ITextFileUpdate
} from '../../../engine/ports/documents';
import type { Stat } from '../../../engine/ports/storage';
import { assertFileWritable } from '../../../engine/storage/files';
import type { AiCommands } from '../bridge/aiCommands';
import type { CallDialogs } from '../dialogs/dialogs';
import type { UserInput } from '../userInput';
import type { OpenDocument } from './openDocument';
import { closedBeforeSave } from './openDocument';
import type { OpenDocuments } from './openDocuments';

export interface IPageDocumentParts {
  ai: AiCommands;
  /** Whether JupyterLab's autosave is on. */
  autosaves(): boolean;
  dialogs: CallDialogs;
  open: OpenDocuments;
  userInput: UserInput;
}

/** What the engine can do with the documents that are open in this page. */
export class PageDocuments implements IDocuments {
  constructor(private _parts: IPageDocumentParts) {}

  async readNotebook(
    id: string,
    since: number
  ): Promise<INotebookDelta | undefined> {
    const notebook = (await this._loaded(id))?.notebook;
    const editor = this._parts.userInput.typingIn;
    return (
      notebook && {
        ...notebook.deltaSince(since),
        typingIn: editor && notebook.activeCellAround(editor)
      }
    );
  }

  async readCells(
    id: string,
    cellIds: string[]
  ): Promise<Record<string, nbformat.ICell> | undefined> {
    return (await this._loaded(id))?.notebook?.wholeCells(cellIds);
  }

  async nameCells(id: string, newIds: Record<string, string>): Promise<void> {
    (await this._loaded(id))?.notebook?.name(newIds);
  }

  async prepareChange(id: string): Promise<void> {
    await (await this._loaded(id))?.shared?.prepare();
  }

  async updateNotebook(id: string, update: INotebookUpdate): Promise<boolean> {
    const { notebook, shared } = (await this._loaded(id)) ?? {};
    if (!notebook?.fits(update)) {
      return false;
    }
    if (update.operations.some(({ type }) => type !== 'setOutputs')) {
      assertFileWritable(notebook.context.contentsModel);
    }
    notebook.stored.notUsers(() => notebook.apply(update));
    shared?.noteChange();
    return true;
  }

  async readText(id: string): Promise<string | undefined> {
    return (await this._loaded(id))?.context.model.toString();
  }

  async writeText(id: string, before: string, after: string): Promise<boolean> {
    const document = await this._loaded(id);
    if (document?.context.model.toString() !== before) {
      return false;
    }
    document.setText(after);
    document.shared?.noteChange();
    return true;
  }

  async assertSavable(id: string): Promise<void> {
    await (await this._loaded(id))?.assertSavable();
  }

  async save(id: string, callId?: string): Promise<void> {
    const { ai, dialogs } = this._parts;
    const document = await this._loaded(id);
    if (!document) {
      throw closedBeforeSave('the document');
    }
    const { context, notebook } = document;
    await dialogs.during(callId, () =>
      document.save(() =>
        notebook ? ai.saveNotebook(context.path) : context.save()
      )
    );
  }

  async autosave(id: string): ReturnType<IDocuments['autosave']> {
    const { file, notebook } = (await this._loaded(id)) ?? {};
    if (!file || !notebook) {
      throw closedBeforeSave('the document');
    }
    if (!this._parts.autosaves() && notebook.stored.hasUsersEdits) {
      return 'usersEdits';
    }
    return (await file.saveQuietly()) ? 'saved' : 'otherFile';
  }

  async readStored(id: string, stat: Stat): Promise<IStoredCopy | undefined> {
    return (await this._loaded(id))?.file?.readStored(stat);
  }

  async followNotebook(
    id: string,
    update: INotebookFileUpdate
  ): Promise<boolean> {
    const { file, notebook } = (await this._loaded(id)) ?? {};
    return (
      !!notebook?.fits(update) &&
      !!file?.follow(update, () =>
        notebook.stored.notUsers(() => {
          notebook.apply(update);
          notebook.finishFollowing(update);
        })
      )
    );
  }

  async followText(id: string, update: ITextFileUpdate): Promise<boolean> {
    const { before, after, lineEnd, isOutside } = update;
    const document = await this._loaded(id);
    const done =
      document?.context.model.toString() === before &&
      !!document.file?.follow(update, () => document.setText(after), lineEnd);
    if (done && isOutside && before !== after) {
      document.followedText.emit(update);
    }
    return done;
  }

  private async _loaded(id: string): Promise<OpenDocument | undefined> {
    const document = this._parts.open.byId(id);
    await document?.loaded;
    return document?.context.isDisposed ? undefined : document;
  }
}
