import { invalid, toFailure, ToolError } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import { hashText } from '../core/text';
import type { ITextChange } from '../core/textChange';
import { changeText, mapTexts } from '../core/textChange';
import type { OtherNames } from '../guardrails/otherNames';
import type { ICall } from '../ports/call';
import type { Payload } from '../ports/storage';
import type { Files } from '../storage/files';
import type { IStored } from '../storage/storedCache';
import { StoredCache } from '../storage/storedCache';
import type { Creator } from './creator';
import type { Document, Documents } from './document';
import type { Follower, IFileState, ITakeInOptions } from './follower';
import { conflictError } from './follower';
import type { Holders, IHeld } from './holders';
import type { SeenTexts } from './seenTexts';
import { WHOLE_FILE } from './seenTexts';
import type { ITextForm } from './textForm';
import { textForm } from './textForm';
import { TextMerger } from './textMerger';

export interface ITextFileParts {
  creator: Creator;
  documents: Documents;
  files: Files;
  follower: Follower;
  holders: Holders;
  otherNames: OtherNames;
}

/** Reads, changes and creates text files, whoever holds them. */
export class TextFiles {
  constructor(private _parts: ITextFileParts) {
    this._merger = new TextMerger(_parts.files.storage);
  }

  async read(
    path: string,
    options: { skipsRoom?: boolean; refusesConflict?: boolean } = {}
  ): Promise<string> {
    const { documents, holders } = this._parts;
    const document = documents.at(path);
    const form = await holders.read<ITextForm>(document, {
      kind: 'text',
      check: () => this._load(path),
      skipsRoom: options.skipsRoom,
      open: async held => {
        const { conflicts } = await this._takeIn(held, document);
        const content = await held.documents.readText(held.open.id);
        if (content === undefined) {
          return undefined;
        }
        const form = await this._allowed(path, content);
        if (conflicts.length && options.refusesConflict) {
          throw conflictError(path);
        }
        return form;
      },
      stored: async () => (await this._load(path)).value
    });
    return form.text;
  }

  /** Changes and saves a file. Gives its new hash, if the agent has seen all of it. */
  async write(
    path: string,
    change: ITextChange,
    call: ICall
  ): Promise<string | undefined> {
    const { documents, files, holders, otherNames } = this._parts;
    const document = documents.at(path);
    const seen = document.seenBy(call);
    const next = async (form: ITextForm): Promise<string> => {
      const content = changed(path, form, change, seen);
      await otherNames.assertChange(path, form.text, content);
      call.assertStillAllowed();
      return content;
    };
    const [before, after] = await holders.change<string[]>(document, {
      kind: 'text',
      check: () => this._load(path),
      open: async held => {
        const { documents } = held;
        const { id } = held.open;
        const { conflicts, trouble } = await this._takeIn(held, document, {
          checksHash: true
        });
        if (conflicts.length || trouble) {
          throw trouble
            ? new ToolError('CONFLICT', trouble)
            : conflictError(path);
        }
        await documents.assertSavable(id);
        const content = await documents.readText(id);
        if (content === undefined) {
          return undefined;
        }
        const form = await this._allowed(path, content);
        const written = await next(form);
        if (!(await documents.writeText(id, content, written))) {
          return undefined;
        }
        await documents.save(id, call.id).catch(changedButNotSaved);
        return [form.text, textForm(written).text];
      },
      stored: async () => {
        const { stat, value, cached } = await this._load(path);
        const content = await next(value);
        const payload = textPayload(content);
        const isFresh = cached && otherNames.isPlain(path, content, stat);
        const written = await files.replace(path, stat, payload, isFresh);
        document.writtenAt = written.last_modified;
        const stored = this._cache.set(path, written, textForm(content));
        return [value.text, stored.value.text];
      }
    });
    seen.wrote(WHOLE_FILE, before, after);
    return seen.has(WHOLE_FILE, after) ? hashText(after) : undefined;
  }

  /** Gives the new file's hash. */
  async create(path: string, content: string, call: ICall): Promise<string> {
    assertNotNotebook(path);
    const document = this._parts.documents.at(path);
    await this._parts.creator.create(document, textPayload(content), call);
    return document.seenBy(call).knows(WHOLE_FILE, textForm(content).text);
  }

  /** Has one open copy take in its file. */
  async takeIn(
    document: Document,
    copyId: string,
    options?: ITakeInOptions
  ): Promise<IFileState | undefined> {
    const held = await this._parts.holders.heldAs(document.path, copyId);
    return held && this._takeIn(held, document, options);
  }

  private _takeIn(
    held: IHeld,
    document: Document,
    options?: ITakeInOptions
  ): Promise<IFileState> {
    return this._parts.follower.takeIn(held, document, this._merger, options);
  }

  private async _load(path: string): Promise<IStored<ITextForm>> {
    const { files, otherNames } = this._parts;
    const stat = await files.statDocument(path);
    assertNotNotebook(path);
    const stored = await this._cache.get(path, stat, async () =>
      formOf(path, await files.storage.readText(path))
    );
    await otherNames.assertText(path, stored.value.text, stat);
    return stored;
  }

  private async _allowed(path: string, content: string): Promise<ITextForm> {
    const form = formOf(path, content);
    await this._parts.otherNames.assertText(path, form.text);
    return form;
  }

  private _cache = new StoredCache<ITextForm>();
  private _merger: TextMerger;
}

/** The agent must not take the failure to mean that nothing has changed. */
function changedButNotSaved(error: unknown): never {
  const { code, message } = toFailure(error);
  throw new ToolError(
    code,
    `The change was made in the open editor, but was not saved. ${message}`,
    { saved: false }
  );
}

function textPayload(content: string): Payload {
  return { type: 'file', format: 'text', content };
}

/** Raw access to a notebook would get around its hashes and access levels. */
function assertNotNotebook(path: string): void {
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

function changed(
  path: string,
  form: ITextForm,
  change: ITextChange,
  seen: SeenTexts
): string {
  const text = changeText(
    form.text,
    mapTexts(change, each => form.normalize(each)),
    {
      name: `"${path}"`,
      staleCode: 'STALE_FILE',
      textField: 'content',
      readTool: 'read_file',
      proved: text => seen.knows(WHOLE_FILE, text),
      shown: text => seen.show(WHOLE_FILE, text)
    }
  );
  return form.restore(text);
}
