import type { Contents } from '@jupyterlab/services';

import type {
  IListedEntry,
  IStorage,
  Payload,
  Stat
} from '../../engine/ports/storage';
import { storageError } from '../../engine/storage/storageErrors';

/** Jupyter's files, through a contents manager. */
export class JupyterStorage implements IStorage {
  constructor(
    readonly contents: Contents.IManager,
    readonly mayHaveJupytext: boolean
  ) {}

  async get(
    path: string,
    options: Contents.IFetchOptions
  ): Promise<Contents.IModel> {
    try {
      return await this.contents.get(path, options);
    } catch (error) {
      throw storageError(error, path, 'read');
    }
  }

  async readText(path: string): Promise<string> {
    const options = { type: 'file', format: 'text', content: true } as const;
    return (await this.get(path, options)).content as string;
  }

  async list(folder: string, includeHidden: boolean): Promise<IListedEntry[]> {
    const model = await this.get(folder, { type: 'directory', content: true });
    return (model.content as Stat[])
      .filter(({ name }) => includeHidden || !name.startsWith('.'))
      .map(({ path, type, size }) => ({ path, type, size: size ?? 0 }));
  }

  save(path: string, payload: Partial<Payload>): Promise<Stat> {
    return this.contents
      .save(path, payload)
      .catch(error => Promise.reject(storageError(error, path, 'write')));
  }

  delete(path: string): Promise<void> {
    return this.contents
      .delete(path)
      .catch(error => Promise.reject(storageError(error, path, 'write')));
  }
}
