import { PathExt } from '@jupyterlab/coreutils';

import { hasCode, ignore, invalid, ToolError } from '../core/errors';
import { LIMITS, megabytes } from '../core/limits';
import { didYouMean, nearest } from '../core/suggest';
import { excerpt } from '../core/text';
import type { IStorage, Payload, Stat } from '../ports/storage';

const SUFFIXES_TRIED = 12;

/** Changes with every write; on a Unix server `created` is the inode's time. */
export function versionOf(stat: Stat): string {
  return `${stat.last_modified} ${stat.created} ${stat.size}`;
}

/** Whether an open copy came from this version of a file. */
export function isSameFile(
  stat: Stat,
  { modified, hash }: { modified?: string; hash?: string }
): boolean {
  const differs = stat.hash && hash && stat.hash !== hash;
  return stat.last_modified === modified && !differs;
}

/** Stored files: found with suggestions, and never written over unchecked. */
export class Files {
  constructor(readonly storage: IStorage) {}

  find(path: string): Promise<Stat | undefined> {
    return this.storage
      .get(path, { content: false })
      .catch(ignore('NOT_FOUND'));
  }

  /** Like `find`, but a missing path is an error that suggests real ones. */
  async stat(path: string): Promise<Stat> {
    return (await this.find(path)) ?? Promise.reject(await this._missing(path));
  }

  /** `stat` for a document that is about to be loaded. */
  async statDocument(path: string): Promise<Stat> {
    const stat = await this.stat(path);
    assertLoadable(path, stat);
    return stat;
  }

  /**
   * Writes over the file that `loaded` describes, and over no newer one.
   * `isFresh`: nothing has been awaited since `loaded` was fetched.
   */
  async replace(
    path: string,
    loaded: Stat,
    payload: Payload,
    isFresh = false
  ): Promise<Stat> {
    assertFileWritable(loaded);
    const stat = isFresh ? loaded : await this.find(path);
    if (!stat || versionOf(stat) !== versionOf(loaded)) {
      throw new ToolError(
        'CONFLICT',
        `"${path}" changed in storage during the call, and was not overwritten. Read it again.`
      );
    }
    return this.storage.save(path, payload);
  }

  /** Writes a file that does not exist yet, and the folders above it. */
  async create(path: string, payload: Payload): Promise<void> {
    await this.assertFree(path);
    const made: string[] = [];
    try {
      await this.makeFolder(PathExt.dirname(path), made);
      await this.storage.save(path, payload);
    } catch (error) {
      // A full disk leaves part of the file behind.
      if (hasCode(error, 'SERVER_ERROR')) {
        await this.storage.delete(path).catch(() => undefined);
      }
      await this._remove(made).catch(() => undefined);
      throw error;
    }
  }

  async assertFree(path: string): Promise<void> {
    if (await this.find(path)) {
      throw new ToolError(
        'ALREADY_EXISTS',
        `"${path}" already exists, and was not touched. Use it, or choose another name.`
      );
    }
  }

  /** Makes a folder and those above it, and adds the new ones to `made`. */
  async makeFolder(path: string, made: string[] = []): Promise<void> {
    const stat = path ? await this.find(path) : { type: 'directory' };
    if (!stat) {
      await this.makeFolder(PathExt.dirname(path), made);
      await this.storage.save(path, { type: 'directory' });
      made.push(path);
    } else if (stat.type !== 'directory') {
      throw invalid(`"${path}" is a file, so it cannot hold another one.`);
    }
  }

  private async _remove(folders: string[]): Promise<void> {
    for (const folder of folders.toReversed()) {
      if ((await this._namesIn(folder)).length === 0) {
        await this.storage.delete(folder);
      }
    }
  }

  private async _namesIn(folder: string): Promise<string[]> {
    const model = await this.storage.get(folder, {
      type: 'directory',
      content: true
    });
    return (model.content as Stat[]).map(entry => entry.name);
  }

  private async _missing(path: string): Promise<ToolError> {
    const suggestions = await this._suggest(path).catch(() => []);
    return new ToolError(
      'NOT_FOUND',
      `"${excerpt(path, 200)}" does not exist. ` +
        didYouMean(
          suggestions,
          'Paths are relative to the Jupyter root; list_directory shows them.'
        )
    );
  }

  private async _suggest(path: string): Promise<string[]> {
    const parts = path.split('/');
    // A path on the host ends in the path below the root.
    const suffixes = parts
      .map((_, index) => parts.slice(index).join('/'))
      .slice(1)
      .slice(-SUFFIXES_TRIED);
    const stats = await Promise.all(suffixes.map(each => this.find(each)));
    const real = suffixes.find((_, index) => stats[index]);
    if (real) {
      return [real];
    }
    const folder = PathExt.dirname(path);
    const names = await this._namesIn(folder);
    return nearest(PathExt.basename(path), names).map(name =>
      PathExt.join(folder, name)
    );
  }
}

export function assertLoadable(path: string, stat: Stat): void {
  if (stat.type === 'directory') {
    throw invalid(`"${path}" is a folder. list_directory shows what it holds.`);
  }
  if ((stat.size ?? 0) > LIMITS.documentBytes) {
    throw new ToolError(
      'TOO_LARGE',
      `"${path}" is over the limit of ${megabytes(LIMITS.documentBytes)}. Read parts of it with code in a kernel.`
    );
  }
}

export function assertFileWritable(stat: Stat | null): void {
  if (stat?.writable === false) {
    throw new ToolError(
      'READ_ONLY',
      `The file "${stat.path}" is read-only. Ask the user to make it writable, or work in a copy.`
    );
  }
}
