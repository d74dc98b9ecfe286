import type { YFile } from '@jupyter/ydoc';
import type { CodeEditor } from '@jupyterlab/codeeditor';

import { invalid, ToolError } from '../core/errors';
import { withoutCrlf } from '../core/lineEnds';
import { isNotebookPath, moveKeys } from '../core/paths';
import { smallestSplice } from '../core/text';
import type { ITextChange } from '../core/textChange';
import { changeText, mapTexts } from '../core/textChange';
import type { OtherNames } from '../guardrails/otherNames';
import type { LiveCopies } from './holders';
import { matchEditor } from '../../hosts/model/matchEditor';
import type { Payload, Storage } from '../storage/storage';
import type { IStored } from '../storage/storedCache';
import { StoredCache } from '../storage/storedCache';
import type { ITextForm } from './textForm';
import { textForm } from './textForm';

/** Reads and changes text files wherever their live copy is. */
export class TextFiles {
  constructor(
    private _copies: LiveCopies,
    private _storage: Storage,
    private _names: OtherNames
  ) {}

  /** For each file, the hash of the text that agents last saw. */
  readonly seen = new Map<string, string>();

  async read(path: string, mayLag = false): Promise<string> {
    const form = await this._copies.read(path, {
      kind: 'text',
      check: () => this._load(path),
      mayLag,
      open: ({ context }) => this._allowed(path, context.model.toString()),
      stored: async () => (await this._load(path)).value
    });
    return form.text;
  }

  /** Changes and saves a file. Returns its old and its new text. */
  write(path: string, change: ITextChange): Promise<[string, string]> {
    return this._copies.change(path, {
      kind: 'text',
      check: () => this._load(path),
      open: async document => {
        const old = await this._allowed(
          path,
          document.context.model.toString()
        );
        await this._names.assertChange(
          path,
          old.text,
          changed(path, old, change)
        );
        await document.assertSavable();
        const file = document.context.model.sharedModel as YFile;
        const form = formOf(path, file.getSource());
        let next = changed(path, form, change);
        const editor = [...document.widgets]
          .map(({ content }) => content as { editor?: CodeEditor.IEditor })
          .find(content => content.editor?.model?.sharedModel === file)?.editor;
        if (editor) {
          // JupyterLab puts the file's own line ends back as it saves.
          next = withoutCrlf(next);
          matchEditor(file, editor);
        }
        file.undoManager.stopCapturing();
        file.updateSource(...smallestSplice(file.getSource(), next));
        file.undoManager.stopCapturing();
        await document.save();
        return [form.text, textForm(next).text];
      },
      stored: async () => {
        const { stat, value, cached } = await this._load(path);
        const next = changed(path, value, change);
        await this._names.assertChange(path, value.text, next);
        const written = await this._storage.replace(
          path,
          stat,
          textPayload(next),
          cached && this._names.isPlain(path, next, stat)
        );
        const stored = this._cache.set(path, written, textForm(next));
        return [value.text, stored.value.text];
      }
    });
  }

  rename(oldPath: string, newPath: string): void {
    moveKeys(this.seen, oldPath, newPath);
  }

  private async _load(path: string): Promise<IStored<ITextForm>> {
    const stat = await this._storage.statDocument(path);
    assertNotNotebook(path);
    const stored = await this._cache.get(path, stat, async () =>
      formOf(path, await this._storage.readText(path))
    );
    await this._names.assertText(path, stored.value.text, stat);
    return stored;
  }

  private async _allowed(path: string, content: string): Promise<ITextForm> {
    const form = formOf(path, content);
    await this._names.assertText(path, form.text);
    return form;
  }

  private _cache = new StoredCache<ITextForm>();
}

export function textPayload(content: string): Payload {
  return { type: 'file', format: 'text', content };
}

/** Raw access to a notebook would get around its hashes and access levels. */
export function assertNotNotebook(path: string): void {
  if (isNotebookPath(path)) {
    throw invalid(
      `"${path}" is a notebook. Use create_notebook, read_notebook and the cell tools.`
    );
  }
}

function formOf(path: string, content: string): ITextForm {
  assertNotNotebook(path);
  if (content.includes('\0')) {
    throw new ToolError(
      'UNREADABLE',
      `"${path}" is binary or UTF-16, not UTF-8 text. Read it with code in a kernel.`
    );
  }
  return textForm(content);
}

function changed(path: string, form: ITextForm, change: ITextChange): string {
  const text = changeText(
    form.text,
    mapTexts(change, each => form.normalize(each)),
    {
      name: `"${path}"`,
      staleCode: 'STALE_FILE',
      textField: 'content',
      readTool: 'read_file'
    }
  );
  return form.restore(text);
}
