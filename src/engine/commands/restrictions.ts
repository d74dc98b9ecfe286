import { ignore } from '../core/errors';
import { isNotebookPath, normalizePath } from '../core/paths';
import { isRestricted } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { OpenDocuments } from '../../hosts/page/documents/openDocuments';
import { assertMayWrite } from '../guardrails/files';
import type { OtherNames } from '../guardrails/otherNames';
import { blocked } from '../guardrails/policy';
import type { TabChannel } from '../../hosts/page/tabs/channel';
import type { Claims } from '../../hosts/page/tabs/claims';

const TOPIC = 'restricted';
const ANSWER_MS = 10_000;
const FILE_PATH = /^(?!\.\.\/|.*:\/\/)[^\\\p{Cc}]{1,250}\.\w+~?$/u;

/** Finds out whether something that an agent asks for touches a restricted notebook. */
export class Restrictions {
  constructor(
    private _open: OpenDocuments,
    private _notebooks: Notebooks,
    private _claims: Claims,
    private _channel: TabChannel,
    private _names: OtherNames
  ) {
    _channel.serve(TOPIC, (path: string) => this._isRestrictedHere(path));
  }

  /** A notebook that is loading, or is open as raw text, counts as restricted. */
  get anyOpen(): boolean {
    return this._open.all.some(document =>
      document.kind === 'notebook'
        ? !document.context.isReady ||
          isRestricted(this._notebooks.of(document))
        : isNotebookPath(document.context.path) || this._standIns.has(document)
    );
  }

  /** Makes `anyOpen` count the open text files that stand for a restricted notebook. */
  async checkOpenTexts(): Promise<void> {
    const texts = this._open.all.filter(({ kind }) => kind === 'text');
    await Promise.all(
      texts.map(document =>
        this._names
          .assertText(document.context.path, document.context.model.toString())
          .then(
            () => this._standIns.delete(document),
            () => this._standIns.add(document)
          )
      )
    );
  }

  async isRestricted(path: string): Promise<boolean> {
    const tab = await this._claims.holderOf(path);
    return tab
      ? this._channel.request<boolean>(tab, TOPIC, path, ANSWER_MS)
      : this._isRestrictedHere(path);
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
        await this._names
          .assertFile(normalizePath(text))
          .catch(ignore('UNREADABLE'));
      }
    }
  }

  private async _isRestrictedHere(path: string): Promise<boolean> {
    const notebook = await this._notebooks
      .readAsOwner(path)
      .catch(ignore('NOT_FOUND'));
    return !!notebook && isRestricted(notebook);
  }

  private _standIns = new WeakSet<object>();
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') {
    return [value];
  }
  return typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(stringsIn)
    : [];
}
