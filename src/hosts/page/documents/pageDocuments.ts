import type { YFile } from '@jupyter/ydoc';
import type { CodeEditor } from '@jupyterlab/codeeditor';
import type * as nbformat from '@jupyterlab/nbformat';

import { withoutCrlf } from '../../../engine/core/lineEnds';
import { smallestSplice } from '../../../engine/core/text';
import type {
  IDocuments,
  INotebookDelta,
  INotebookUpdate
} from '../../../engine/ports/documents';
import { matchEditor } from '../../model/matchEditor';
import type { AiCommands } from '../bridge/aiCommands';
import type { CallDialogs } from '../dialogs/dialogs';
import type { UserInput } from '../userInput';
import type { OpenDocument } from './openDocument';
import { closedBeforeSave } from './openDocument';
import type { OpenDocuments } from './openDocuments';

export interface IPageDocumentParts {
  ai: AiCommands;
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
    notebook.apply(update);
    shared?.noteChange();
    return true;
  }

  async readText(id: string): Promise<string | undefined> {
    return (await this._loaded(id))?.context.model.toString();
  }

  async writeText(id: string, before: string, after: string): Promise<boolean> {
    const document = await this._loaded(id);
    const file = document?.context.model.sharedModel as YFile | undefined;
    if (!document || file?.getSource() !== before) {
      return false;
    }
    const editor = [...document.widgets]
      .map(({ content }) => content as { editor?: CodeEditor.IEditor })
      .find(content => content.editor?.model?.sharedModel === file)?.editor;
    if (editor) {
      matchEditor(file, editor);
    }
    // JupyterLab puts the file's own line ends back as it saves.
    const text = editor ? withoutCrlf(after) : after;
    file.undoManager.stopCapturing();
    file.updateSource(...smallestSplice(file.getSource(), text));
    file.undoManager.stopCapturing();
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

  async catchUp(id: string): Promise<void> {
    await this._parts.open.byId(id)?.catchUp();
  }

  private async _loaded(id: string): Promise<OpenDocument | undefined> {
    const document = this._parts.open.byId(id);
    await document?.loaded;
    return document?.context.isDisposed ? undefined : document;
  }
}
