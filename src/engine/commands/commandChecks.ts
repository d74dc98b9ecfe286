import { PathExt } from '@jupyterlab/coreutils';

import type { Activity } from '../activity/activity';
import type { Fields } from '../core/errors';
import { ignore, invalid, ToolError } from '../core/errors';
import {
  isNotebookPath,
  isWithin,
  movedPath,
  normalizePath
} from '../core/paths';
import { assertWritable } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { Storage } from '../storage/storage';
import { AI_COMMANDS } from '../guardrails/actions';
import { assertMayWrite } from '../guardrails/files';
import type { OtherNames } from '../guardrails/otherNames';
import type { IPolicy } from '../guardrails/policy';
import { blocked } from '../guardrails/policy';
import type { Kernels } from '../../hosts/page/kernels/sessions';
import type { Claims } from '../../hosts/page/tabs/claims';
import { tabId } from '../../hosts/page/tabs/tabId';
import type { Folders } from '../storage/folders';
import type { Restrictions } from './restrictions';

export interface ICheckServices {
  activity: Activity;
  claims: Claims;
  folders: Folders;
  kernels: Kernels;
  notebooks: Notebooks;
  otherNames: OtherNames;
  restrictions: Restrictions;
  storage: Storage;
}

/** The checks that the file and kernel commands of jupyterlab-ai-commands lack. */
export class CommandChecks {
  constructor(private _services: ICheckServices) {}

  /** Returns the arguments to run the command with. */
  async check(policy: IPolicy, id: string, args: Fields): Promise<Fields> {
    const path = (name: string): string => normalizePath(text(args, name));
    switch (id) {
      case `${AI_COMMANDS}rename-file`: {
        const [oldPath, newPath] = [path('oldPath'), path('newPath')];
        await this._checkTarget(oldPath, newPath);
        await this._checkSource(oldPath, 'renamed', newPath);
        await this._services.storage.makeFolder(PathExt.dirname(newPath));
        return { oldPath, newPath };
      }
      case `${AI_COMMANDS}copy-file`: {
        const [from, to] = [path('sourcePath'), path('destinationPath')];
        await this._checkTarget(from, to);
        await this._checkSource(from, 'copied', to);
        await this._services.storage.makeFolder(PathExt.dirname(to));
        return { sourcePath: from, destinationPath: to };
      }
      case `${AI_COMMANDS}delete-file`: {
        const filePath = path('filePath');
        const notebooks = await this._checkSource(filePath, 'deleted');
        if (policy.reviewEdits && notebooks.length) {
          throw blocked(
            'The owner reviews every notebook edit, so only they can delete a notebook.'
          );
        }
        return { filePath };
      }
      case `${AI_COMMANDS}navigate-to-directory`:
        await this._services.folders.assertFolder(path('path'));
        return { path: path('path') || '/' };
      case `${AI_COMMANDS}shutdown-kernel`:
        await this._checkKernel(text(args, 'kernelId'));
        return args;
      default:
        return args;
    }
  }

  /** What is left to do once the command has run. */
  async finish(id: string, checked: Fields): Promise<void> {
    await this._assertRemoved(id, checked);
    if (id === `${AI_COMMANDS}delete-file`) {
      await this._services.kernels.followDelete(text(checked, 'filePath'));
    }
    if (id === `${AI_COMMANDS}rename-file`) {
      await this._services.kernels.followRename(
        text(checked, 'oldPath'),
        text(checked, 'newPath')
      );
    }
  }

  /** JupyterLite reports that it removed a file of the site itself, but cannot. */
  private async _assertRemoved(id: string, checked: Fields): Promise<void> {
    const removed = {
      [`${AI_COMMANDS}rename-file`]: checked.oldPath,
      [`${AI_COMMANDS}delete-file`]: checked.filePath
    }[id];
    if (
      typeof removed === 'string' &&
      (await this._services.storage.find(removed))
    ) {
      const moved = checked.newPath
        ? ' Its content is at the new path too.'
        : '';
      throw new ToolError(
        'COMMAND_FAILED',
        `"${removed}" is still there: a file that a JupyterLite site comes with only goes back to its first version.${moved}`
      );
    }
  }

  /** Returns the notebooks at or below `path`. */
  private async _checkSource(
    path: string,
    verb: 'renamed' | 'copied' | 'deleted',
    target?: string
  ): Promise<string[]> {
    const { activity, claims, folders, restrictions, storage } = this._services;
    if (path === '') {
      throw invalid(`The Jupyter root cannot be ${verb}.`);
    }
    const isFolder = (await storage.stat(path)).type === 'directory';
    const inside = isFolder
      ? await folders.list(path, { recursive: true, includeHidden: true })
      : [];
    const paths = [path, ...inside.map(entry => entry.path)].filter(
      each => each === path || !each.includes('.ipynb_checkpoints')
    );
    paths.forEach(assertMayWrite);
    const notebooks = paths.filter(isNotebookPath);
    for (const notebook of notebooks) {
      await restrictions.assertUnrestricted(notebook);
    }
    // With jupytext, the server lists as notebooks all the files that it can pair.
    const pairable = inside
      .filter(({ type }) => type === 'notebook')
      .map(entry => entry.path);
    for (const file of isFolder ? pairable : [path]) {
      await this._services.otherNames.assertMove(
        file,
        target && movedPath(file, path, target)
      );
    }
    // This page's documents follow a rename; another tab's would be left behind.
    const held = (await claims.all()).find(
      ({ kind, key, tab, dirty }) =>
        kind === 'document' &&
        isWithin(key, path) &&
        ((dirty && verb !== 'renamed') || (tab !== tabId && verb !== 'copied'))
    );
    const running = notebooks.find(
      each => verb !== 'copied' && activity.notebook(each).busyCellIds.length
    );
    const obstacle =
      (held?.dirty && `"${held.key}" has unsaved changes`) ||
      (held && `"${held.key}" is open in another browser tab`) ||
      (running && `"${running}" is running`);
    if (obstacle) {
      throw new ToolError(
        'CONFLICT',
        `Nothing was ${verb}, because ${obstacle}.`
      );
    }
    return notebooks;
  }

  private async _checkTarget(source: string, target: string): Promise<void> {
    const { storage } = this._services;
    assertMayWrite(target);
    await storage.stat(source);
    await storage.assertFree(target);
    if (isWithin(target, source)) {
      throw invalid('A folder cannot go inside itself.');
    }
    if (isNotebookPath(source) !== isNotebookPath(target)) {
      throw invalid(
        'A notebook must keep the ending .ipynb, and no other file can take it.'
      );
    }
  }

  private async _checkKernel(kernelId: string): Promise<void> {
    const { kernels, notebooks } = this._services;
    const path = await kernels.notebookOf(kernelId);
    if (path === undefined) {
      await kernels.byId(kernelId);
      return;
    }
    const notebook = await notebooks
      .readAsOwner(path)
      .catch(ignore('NOT_FOUND'));
    if (notebook) {
      assertWritable(notebook);
    }
  }
}

function text(args: Fields, name: string): string {
  const value = args[name];
  if (typeof value !== 'string') {
    throw invalid(`This command needs args.${name}, a string.`);
  }
  return value;
}
