import { hasCode, ignore } from '../core/errors';
import { isNotebookPath, normalizePath } from '../core/paths';
import type { TextFiles } from '../documents/textFiles';
import { assertMayWrite } from '../guardrails/files';
import type { OtherNames } from '../guardrails/otherNames';
import { blocked } from '../guardrails/policy';
import { isRestricted } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { IOpenDocument } from '../ports/documents';
import type { IWindow } from '../ports/window';
import type { IWindows } from '../ports/windows';

const FILE_PATH = /^(?!\.\.\/|.*:\/\/)[^\\\p{Cc}]{1,250}\.\w+~?$/u;

export interface IRestrictionParts {
  notebooks: Notebooks;
  otherNames: OtherNames;
  textFiles: TextFiles;
  windows: IWindows;
}

/** Finds out whether something that an agent asks for touches a restricted notebook. */
export class Restrictions {
  constructor(private _parts: IRestrictionParts) {}

  /** A command can act on anything that its window has open. */
  async anyOpenIn(window: IWindow): Promise<boolean> {
    const all = await this._parts.windows.documents();
    const own = all.filter(({ windowId }) => windowId === window.id);
    const answers = own.map(open => this._counts(open).catch(() => true));
    return (await Promise.all(answers)).includes(true);
  }

  async isRestricted(path: string): Promise<boolean> {
    const notebook = await this._parts.notebooks
      .readAsOwner(path)
      .catch(ignore('NOT_FOUND'));
    return !!notebook && isRestricted(notebook);
  }

  async assertUnrestricted(path: string): Promise<void> {
    if (await this.isRestricted(path)) {
      throw blocked(
        `The owner has restricted access to "${path}", so commands cannot act on it. Use the notebook tools.`
      );
    }
  }

  /** Throws if any text in `args` names a restricted notebook or a settings file. */
  async assertNoneNamed(args: unknown): Promise<void> {
    for (const text of new Set(stringsIn(args))) {
      assertMayWrite(text);
      // Commands also take paths inside URLs, with a query or a fragment.
      const named = /^(.*?\.ipynb)([/?#].*)?$/is.exec(text)?.[1];
      if (named) {
        await this.assertUnrestricted(normalizePath(named));
      } else if (FILE_PATH.test(text)) {
        await this._parts.otherNames
          .assertFile(normalizePath(text))
          .catch(ignore('UNREADABLE'));
      }
    }
  }

  /** A notebook that is loading, or is open as raw text, counts as restricted, and so does its paired text. */
  private async _counts({
    kind,
    loading,
    path
  }: IOpenDocument): Promise<boolean> {
    if (kind === 'notebook') {
      return loading || this.isRestricted(path);
    }
    if (kind !== 'text' || isNotebookPath(path)) {
      return isNotebookPath(path);
    }
    return (
      loading ||
      this._parts.textFiles.read(path).then(
        () => false,
        error => hasCode(error, 'BLOCKED')
      )
    );
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') {
    return [value];
  }
  return typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(stringsIn)
    : [];
}
