import { PathExt } from '@jupyterlab/coreutils';
import type { Contents } from '@jupyterlab/services';

import { ToolError } from '../../engine/core/errors';
import { isNotebookPath, isWithin, movedPath } from '../../engine/core/paths';
import type {
  IListedEntry,
  IStorage,
  Payload,
  Stat
} from '../../engine/ports/storage';

interface IFile {
  /** Absent for a folder. */
  text?: string;
  modified: string;
  readOnly?: boolean;
}

export interface IStorageRequest {
  type: 'get' | 'readText' | 'list' | 'save' | 'delete';
  path: string;
  /** A window saves its own copy. */
  byWindow?: boolean;
}

/** Jupyter's contents API over files in memory. `read`, `write` and the like act from outside. */
export class MemoryStorage implements IStorage {
  readonly mayHaveJupytext = false;

  /** Awaited before each request takes effect, so that a test can hold or fail it. */
  before: (request: IStorageRequest) => unknown = () => undefined;

  read(path: string): string | undefined {
    return this._files.get(path)?.text;
  }

  write(path: string, text?: string): void {
    const folder = PathExt.dirname(path);
    if (folder && !this._files.has(folder)) {
      this.write(folder);
    }
    const modified = new Date(++this._writes).toISOString();
    this._files.set(path, { ...this._files.get(path), text, modified });
  }

  remove(path: string): void {
    this._below(path).forEach(each => this._files.delete(each));
  }

  copy(from: string, to: string): void {
    for (const path of this._below(from)) {
      this.write(movedPath(path, from, to), this.read(path));
    }
  }

  move(from: string, to: string): void {
    for (const path of this._below(from)) {
      this._files.set(movedPath(path, from, to), this._files.get(path)!);
      this._files.delete(path);
    }
  }

  setReadOnly(path: string, readOnly: boolean): void {
    this._file(path).readOnly = readOnly;
  }

  stat(path: string): Stat | undefined {
    const file = this._files.get(path);
    const isFolder = file?.text === undefined;
    return (
      file && {
        path,
        name: PathExt.basename(path),
        type: isFolder
          ? 'directory'
          : isNotebookPath(path)
            ? 'notebook'
            : 'file',
        size: isFolder ? undefined : new TextEncoder().encode(file.text).length,
        created: file.modified,
        last_modified: file.modified,
        writable: !file.readOnly,
        format: null,
        mimetype: ''
      }
    );
  }

  async get(
    path: string,
    { content, type }: Contents.IFetchOptions
  ): Promise<Contents.IModel> {
    await this.before({ type: 'get', path });
    const { text } = this._file(path);
    const stat = this.stat(path)!;
    if (!content) {
      return { ...stat, content: null };
    }
    if (text === undefined) {
      return { ...stat, content: this._children(path) };
    }
    try {
      return {
        ...stat,
        content: type === 'notebook' ? (JSON.parse(text) as unknown) : text
      };
    } catch {
      throw new ToolError('UNREADABLE', `Could not read "${path}".`);
    }
  }

  async readText(path: string): Promise<string> {
    await this.before({ type: 'readText', path });
    const { text } = this._file(path);
    if (text === undefined) {
      throw new ToolError('UNREADABLE', `Could not read "${path}".`);
    }
    return text;
  }

  async list(path: string, includeHidden: boolean): Promise<IListedEntry[]> {
    await this.before({ type: 'list', path });
    this._file(path);
    return this._children(path)
      .filter(({ name }) => includeHidden || !name.startsWith('.'))
      .map(({ path, type, size = 0 }) => ({ path, type, size }));
  }

  async save(path: string, { type, content }: Partial<Payload>): Promise<Stat> {
    await this.before({ type: 'save', path });
    if (this._files.get(path)?.readOnly) {
      throw new ToolError(
        'READ_ONLY',
        `Could not write "${path}": Permission denied.`
      );
    }
    this._file(PathExt.dirname(path));
    this.write(
      path,
      type === 'notebook'
        ? JSON.stringify(content)
        : (content as string | undefined)
    );
    return this.stat(path)!;
  }

  async delete(path: string): Promise<void> {
    await this.before({ type: 'delete', path });
    this._file(path);
    this.remove(path);
  }

  private _file(path: string): IFile {
    const file = this._files.get(path);
    if (!file) {
      throw new ToolError('NOT_FOUND', `"${path}" does not exist.`);
    }
    return file;
  }

  private _below(path: string): string[] {
    return [...this._files.keys()].filter(each => isWithin(each, path));
  }

  private _children(folder: string): Stat[] {
    return [...this._files.keys()]
      .filter(path => path && PathExt.dirname(path) === folder)
      .map(path => this.stat(path)!);
  }

  private _files = new Map<string, IFile>([['', { modified: '' }]]);
  private _writes = 0;
}
