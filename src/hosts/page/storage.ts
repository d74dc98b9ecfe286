import { PageConfig } from '@jupyterlab/coreutils';
import type { Contents } from '@jupyterlab/services';

import { ToolError } from '../../engine/core/errors';
import { excerpt } from '../../engine/core/text';
import type { IListedEntry } from '../../engine/ports/storage';
import { storageError } from '../../engine/storage/storageErrors';
import { JupyterStorage } from '../jupyter/storage';
import type { AiCommands } from './bridge/aiCommands';

/** Jupyter's contents, through the page's own contents manager. */
export class PageStorage extends JupyterStorage {
  constructor(
    contents: Contents.IManager,
    private _ai: AiCommands,
    private _isLite: boolean
  ) {
    super(
      contents,
      !_isLite && PageConfig.getOption('webmcpJupytext') !== 'false'
    );
  }

  override async get(
    path: string,
    options: Contents.IFetchOptions
  ): Promise<Contents.IModel> {
    // JupyterLite's drive decodes paths, so "a%2Eipynb" would reach "a.ipynb" unguarded.
    if (this._isLite && path.includes('%')) {
      throw new ToolError(
        'UNREADABLE',
        `JupyterLite cannot hold "${excerpt(path, 200)}", because the path has "%" in it. Use another name.`
      );
    }
    return super.get(path, options);
  }

  override async readText(path: string): Promise<string> {
    if (!this._isLite) {
      return super.readText(path);
    }
    // JupyterLite's own text is minified if it is JSON, and mangled if not UTF-8.
    const url = await this.contents.getDownloadUrl(path);
    const response = await fetch(url).catch(error =>
      Promise.reject(storageError(error, path, 'read'))
    );
    const bytes = await response.arrayBuffer();
    URL.revokeObjectURL(url);
    if (!response.ok) {
      throw new ToolError(
        'SERVER_ERROR',
        `The site answered ${response.status} for "${path}".`
      );
    }
    try {
      return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(
        bytes
      );
    } catch {
      throw new ToolError(
        'UNREADABLE',
        `"${path}" is not UTF-8 text. Read it with code in a kernel.`
      );
    }
  }

  override list(
    folder: string,
    includeHidden: boolean
  ): Promise<IListedEntry[]> {
    return this._ai
      .listDirectory(folder, includeHidden)
      .catch(error => Promise.reject(storageError(error, folder, 'read')));
  }
}
