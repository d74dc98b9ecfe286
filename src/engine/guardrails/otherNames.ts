import { PathExt } from '@jupyterlab/coreutils';
import type * as nbformat from '@jupyterlab/nbformat';
import type { Contents } from '@jupyterlab/services';

import { ignore } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import type { Access } from './access';
import { ACCESS_KEY, accessIn } from './access';
import {
  CONFIG_NAME,
  configIn,
  headerOf,
  pairedPaths,
  pairingsInConfig,
  pairingsInHeader,
  pairingsInMetadata
} from './jupytext';
import { blocked } from './policy';

type Stat = Pick<Contents.IModel, 'type' | 'size'>;
type Entry = Pick<Contents.IModel, 'type' | 'name' | 'path'>;

export interface IOtherNamesHost {
  storage: {
    get(
      path: string,
      options: Contents.IFetchOptions
    ): Promise<{ content: unknown }>;
    find(path: string): Promise<Stat | undefined>;
    readText(path: string): Promise<string>;
  };
  /** Whether the `.ipynb` at this path, open or stored, has a level other than write. */
  isRestricted(path: string): Promise<boolean>;
  /** False only when it is certain that the server has no jupytext. */
  mayHaveJupytext: boolean;
}

const NOT_WRITE = String.raw`(?![\s"\\]*\{[\s"'\\]*(access\W+write\W*?)?\})`;
/** A level in a notebook's JSON, in a cell's first line, and in a YAML block. */
const LEVEL_IN_JSON = new RegExp(`"${ACCESS_KEY}"\\s*:${NOT_WRITE}`);
const LEVEL_IN_TEXT = new RegExp(
  String.raw`^[ \t]*([^\w\s]{1,2} ?(%%|\+|\{\{\{|region|\|)|\`\`\`|<!-- #|:).*` +
    String.raw`${ACCESS_KEY}["']? ?[=:]${NOT_WRITE}[ "]*\{|` +
    String.raw`^[^\w\n]*${ACCESS_KEY}:\s*?\n[^\w\n]*access: (?!write)`,
  'm'
);
const CELL_MARK = /^[^\w\s]{1,2} ?(%%|\+)( |\r?$)/m;
/** The endings that jupytext commonly pairs a notebook with. */
const PAIRED_ENDING = /\.(py|r|jl|md|rmd|qmd|markdown|myst|sh|js|ts|cpp)$/i;
/** No more than this is the size that the server gives for a symbolic link. */
export const LINK_BYTES = 260;
const MOST_FOLDERS = 40;
/** A larger file is read only if the server calls it a notebook. */
const MOST_BYTES = 1_000_000;

/**
 * Makes a notebook's access levels hold under its other names: a text file that
 * jupytext pairs with it, a link, a backup, or its JSON under another ending.
 * Each `assert` throws `BLOCKED`.
 */
export class OtherNames {
  constructor(private _host: IOtherNamesHost) {}

  /** Whether `assertText` has nothing to ask the server about this file. */
  isPlain(path: string, text: string, stat?: Stat): boolean {
    return (
      !(stat ? stat.type === 'notebook' : this._host.mayHaveJupytext) &&
      !headerOf(text) &&
      originalOf(path) === path
    );
  }

  /** Before `text`, which the file at `path` holds, is shown or changed. */
  async assertText(path: string, text: string, stat?: Stat): Promise<void> {
    if (holdsLevel(text)) {
      throw refusal(path);
    }
    if (this.isPlain(path, text, stat)) {
      return;
    }
    const original = originalOf(path);
    if (original !== path) {
      await this.assertFile(original);
    }
    stat ??= await this._host.storage.find(path);
    const [served, paired] = await Promise.all([
      stat?.type === 'notebook' ? this._servedLevels(path) : [],
      this._pairedWith(path, text, stat?.type === 'notebook')
    ]);
    // jupytext refuses a pair whose files disagree, so we must find the other one.
    await this._assertFree(path, served ? paired : await this._nearby(path));
    if (served?.some(restricts)) {
      throw refusal(path);
    }
    // The server does not tell a link's target, and gives the length of its name as the size.
    const isLink = (stat?.size ?? Infinity) < Math.min(text.length, LINK_BYTES);
    if (isLink && !paired.length && /jupytext/.test(headerOf(text) ?? '')) {
      throw blocked(
        `"${path}" is a link to a jupytext notebook, whose access levels cannot be found from here. Use the file that it points to.`
      );
    }
  }

  /** Before a command gets `path`, which may name no file. */
  async assertFile(path: string): Promise<void> {
    if (isNotebookPath(path)) {
      return this._assertFree(path, [path]);
    }
    const stat = await this._host.storage.find(path);
    if (stat && stat.type !== 'directory') {
      const text = await this._textOf(path, stat);
      await this.assertText(path, text, stat);
    }
  }

  /** Before the text of a file that has passed `assertText` is replaced. */
  async assertChange(path: string, old: string, text: string): Promise<void> {
    await assertSameConfig(path, old, text);
    if (headerOf(text) !== headerOf(old)) {
      await this._assertFree(path, await this._pairedWith(path, text, false));
    }
  }

  /** Before a file is made. A pair's new file would replace the other's cells. */
  async assertNew(path: string, text: string): Promise<void> {
    await assertSameConfig(path, '', text);
    const pairs = this._host.mayHaveJupytext;
    if (isNotebookPath(path)) {
      const own = pairingsInMetadata(notebookIn(text)?.metadata);
      const all = pairs ? [...own, ...(await this._configured(path))] : [];
      await this._assertFree(path, pathsIn(path, all));
    } else if (headerOf(text) || (pairs && PAIRED_ENDING.test(path))) {
      // Settings that we cannot see may pair it with the notebook beside it.
      await this._assertFree(path, [
        ...namesakes(path),
        ...(await this._pairedWith(path, text, true, true))
      ]);
    }
  }

  /** Before a file is deleted (with no `target`), renamed or copied. */
  async assertMove(source: string, target?: string): Promise<void> {
    const stat = await this._host.storage.find(source);
    const isNotebook = isNotebookPath(source);
    if (stat && (!isNotebook || (target && this._host.mayHaveJupytext))) {
      const text = await this._textOf(source, stat);
      if (!isNotebook) {
        await this.assertText(source, text, stat);
        await assertSameConfig(source, text, '');
      }
      if (target) {
        await this.assertNew(target, text);
      }
    }
  }

  /**
   * Before the notebook tools use a text file. `levels`, the notebook's and then
   * its cells', must be those of the `.ipynb` that it is paired with.
   */
  async assertLevels(path: string, levels: Access[]): Promise<void> {
    const { storage } = this._host;
    const original = originalOf(path);
    if (original !== path) {
      await this.assertFile(original);
    }
    const [stat, text] = await Promise.all([
      storage.find(path),
      storage.readText(path).catch(ignore('NOT_FOUND'))
    ]);
    if (!levels.some(restricts)) {
      return this.assertText(path, text ?? '', stat);
    }
    const paired = await this._pairedWith(path, text ?? '', true);
    for (const other of paired.filter(isNotebookPath)) {
      const stored = levelsIn(notebookIn(await this._read(other)));
      if (!covers(levels, stored)) {
        throw refusal(path, other);
      }
    }
  }

  private async _assertFree(path: string, others: string[]): Promise<void> {
    for (const other of new Set(others)) {
      // With jupytext, the notebook as served can lack a level that its file has.
      const restricted =
        holdsLevel(await this._read(other)) ||
        (isNotebookPath(other) &&
          (await this._host.isRestricted(other).catch(ignore('UNREADABLE'))));
      if (restricted) {
        throw refusal(path, other);
      }
    }
  }

  /** The levels of a text file with its pair's; undefined if jupytext fails on it. */
  private async _servedLevels(path: string): Promise<Access[] | undefined> {
    const model = await this._host.storage
      .get(path, { type: 'notebook', content: true })
      .catch(ignore('UNREADABLE', 'SERVER_ERROR'));
    return model && levelsIn(model.content as nbformat.INotebookContent);
  }

  /** The files that exist and are paired with a text, by any of the three means. */
  private async _pairedWith(
    path: string,
    text: string,
    isServed: boolean,
    isNew = false
  ): Promise<string[]> {
    const header = headerOf(text);
    if (!header && !isServed) {
      return [];
    }
    const own = header ? await pairingsInHeader(header) : [];
    // Only a text that looks like a notebook is worth a search of the folders.
    const searches = !own.length && (isNew || !!header || CELL_MARK.test(text));
    const [configured, notebooks] = await Promise.all([
      searches ? this._configured(path) : [],
      searches
        ? this._nearby(path)
        : this._existing(namesakes(path).slice(0, 1))
    ]);
    const paired = await this._existing(pathsIn(path, [...own, ...configured]));
    for (const notebook of notebooks.filter(each => !paired.includes(each))) {
      const { metadata } = notebookIn(await this._read(notebook)) ?? {};
      if (pathsIn(path, pairingsInMetadata(metadata)).includes(notebook)) {
        paired.push(notebook);
      }
    }
    return paired;
  }

  /** The pairings in the jupytext settings of the folders above `path`. */
  private async _configured(path: string): Promise<string[]> {
    const listings = await Promise.all(above(path).map(at => this._list(at)));
    const files = listings.flat().filter(({ name }) => CONFIG_NAME.test(name));
    const configs = await Promise.all(
      files.map(async ({ path }) => configIn(path, await this._read(path)))
    );
    return configs.flatMap(pairingsInConfig);
  }

  /** The notebooks of the same name, with one folder of the path changed at most. */
  private async _nearby(path: string): Promise<string[]> {
    const names = namesakes(path);
    const moved = await Promise.all(
      above(path).map(async folder => {
        const below = names.map(name => name.slice(folder.length).split('/'));
        const rests = below.map(parts => parts.filter(Boolean));
        const folders = (await this._list(folder))
          .filter(({ type }) => type === 'directory')
          .map(({ path }) => path)
          .slice(0, MOST_FOLDERS);
        return [folder, ...folders].flatMap(other =>
          rests.map(rest =>
            PathExt.join(other, ...rest.slice(rest.length > 1 ? 1 : 0))
          )
        );
      })
    );
    return this._existing([...names, ...moved.flat()]);
  }

  private async _existing(paths: string[]): Promise<string[]> {
    const unique = [...new Set(paths)];
    const stats = await Promise.all(
      unique.map(path =>
        this._host.storage.find(path).catch(ignore('UNREADABLE'))
      )
    );
    return unique.filter((_, index) => stats[index]);
  }

  private async _list(folder: string): Promise<Entry[]> {
    const model = await this._host.storage
      .get(folder, { type: 'directory', content: true })
      .catch(ignore('NOT_FOUND', 'UNREADABLE'));
    return (model?.content ?? []) as Entry[];
  }

  private async _textOf(path: string, stat: Stat): Promise<string> {
    const isSmall = (stat.size ?? 0) <= MOST_BYTES;
    return isSmall || stat.type === 'notebook' ? this._read(path) : '';
  }

  /** A file that is missing, or is not text, holds no level. */
  private async _read(path: string): Promise<string> {
    const reading = this._host.storage.readText(path);
    return (await reading.catch(ignore('NOT_FOUND', 'UNREADABLE'))) ?? '';
  }
}

/** Whether a text is a notebook, in JSON or in a jupytext format, with a level in it. */
function holdsLevel(text: string): boolean {
  if (!text.includes(ACCESS_KEY)) {
    return false;
  }
  // Not parsed, since a merge that failed leaves notebooks that are not JSON.
  const isJson = /^\s*(\{|<{7})/.test(text) && text.includes('"cells"');
  return (isJson ? LEVEL_IN_JSON : LEVEL_IN_TEXT).test(text);
}

/** The file that `path` is a backup, a checkpoint or another spelling of. */
function originalOf(path: string): string {
  return path
    .replace(/^[\w-]+:\/*/, '')
    .replace(/(^|\/)\.ipynb_checkpoints\/([^/]*)-checkpoint(?=[^/]*$)/i, '$1$2')
    .replace(/(^|\/)(\.~|#)(?=[^/]+$)/, '$1')
    .replace(/(\.ipynb)[^/a-z][^/]*$/i, '$1')
    .replace(/(?<=[^/])(\.(bak|backup|old|orig|save)|::\$DATA|[.~# ]+)$/i, '')
    .replace(/\.(py|md)$/i, ending => ending.toLowerCase());
}

/** `a.ipynb` for `a.py`; for `a.pct.py`, `a.pct.ipynb` as well. */
function namesakes(path: string): string[] {
  const endings = [/\.[^./]*$/, /(?<=[^/])\.[^/]*$/];
  const names = endings.map(ending => `${path.replace(ending, '')}.ipynb`);
  return [...new Set(names)];
}

function above(path: string): string[] {
  const parts = path.split('/');
  return parts.map((_, depth) => parts.slice(0, depth).join('/'));
}

function pathsIn(path: string, pairings: string[]): string[] {
  return pairings.flatMap(pairing => pairedPaths(path, pairing));
}

function notebookIn(text: string): Partial<nbformat.INotebookContent> | null {
  try {
    return JSON.parse(text) as nbformat.INotebookContent | null;
  } catch {
    return null;
  }
}

function levelsIn(json: Partial<nbformat.INotebookContent> | null): Access[] {
  return [json, ...(json?.cells ?? [])].map(part =>
    accessIn(part?.metadata?.[ACCESS_KEY])
  );
}

function restricts(level: Access): boolean {
  return level !== 'write';
}

/** Whether `levels` has the notebook's level of `other`, and each of its cells'. */
function covers(levels: Access[], other: Access[]): boolean {
  const count = (list: Access[], level: Access): number =>
    list.filter(each => each === level).length;
  return other.every(
    (level, index) =>
      !restricts(level) ||
      (index
        ? count(levels, level) >= count(other, level)
        : levels[0] === level)
  );
}

/** With other settings, jupytext would join other files, or leave levels out. */
async function assertSameConfig(
  path: string,
  old: string,
  text: string
): Promise<void> {
  if (CONFIG_NAME.test(PathExt.basename(originalOf(path)))) {
    const configs = [old, text].map(each => configIn(originalOf(path), each));
    const [before, after] = await Promise.all(configs);
    if (JSON.stringify(before) !== JSON.stringify(after)) {
      throw blocked(
        `"${path}" holds jupytext's settings, which only the owner can change.`
      );
    }
  }
}

function refusal(path: string, notebook = path): Error {
  return blocked(
    notebook === path
      ? `"${path}" holds a notebook to which the owner has restricted access. Use the notebook tools on that notebook.`
      : `"${path}" stands for "${notebook}", to which the owner has restricted access. Use the notebook tools on that.`
  );
}
