import { PathExt } from '@jupyterlab/coreutils';

import type { Fields } from '../core/errors';
import { ignore, invalid, ToolError } from '../core/errors';
import {
  isNotebookPath,
  isWithin,
  movedPath,
  normalizePath
} from '../core/paths';
import type { Documents } from '../documents/document';
import { AI_COMMANDS } from '../guardrails/actions';
import { assertMayWrite } from '../guardrails/files';
import type { OtherNames } from '../guardrails/otherNames';
import { blocked } from '../guardrails/policy';
import type { Kernels } from '../kernels/kernels';
import { assertWritable } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { ICall } from '../ports/call';
import type { IWindows } from '../ports/windows';
import type { Files } from '../storage/files';
import type { Folders } from '../storage/folders';
import type { Restrictions } from './restrictions';

export interface ICheckParts {
  documents: Documents;
  files: Files;
  folders: Folders;
  kernels: Kernels;
  notebooks: Notebooks;
  otherNames: OtherNames;
  restrictions: Restrictions;
  windows: IWindows;
}

/** The checks that the file and kernel commands of jupyterlab-ai-commands lack. */
export class CommandChecks {
  constructor(private _parts: ICheckParts) {}

  /** Returns the arguments to run the command with. */
  async check(id: string, args: Fields, call: ICall): Promise<Fields> {
    const path = (name: string): string => normalizePath(text(args, name));
    switch (id) {
      case `${AI_COMMANDS}rename-file`: {
        const [oldPath, newPath] = [path('oldPath'), path('newPath')];
        await this._checkTarget(oldPath, newPath);
        await this._checkSource(oldPath, 'renamed', call, newPath);
        await this._parts.files.makeFolder(PathExt.dirname(newPath));
        return { oldPath, newPath };
      }
      case `${AI_COMMANDS}copy-file`: {
        const [from, to] = [path('sourcePath'), path('destinationPath')];
        await this._checkTarget(from, to);
        await this._checkSource(from, 'copied', call, to);
        await this._parts.files.makeFolder(PathExt.dirname(to));
        return { sourcePath: from, destinationPath: to };
      }
      case `${AI_COMMANDS}delete-file`: {
        const filePath = path('filePath');
        const notebooks = await this._checkSource(filePath, 'deleted', call);
        if (call.policy.reviewEdits && notebooks.length) {
          throw blocked(
            'The owner reviews every notebook edit, so only they can delete a notebook.'
          );
        }
        return { filePath };
      }
      case `${AI_COMMANDS}navigate-to-directory`:
        await this._parts.folders.assertFolder(path('path'));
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
      await this._parts.kernels.followDelete(text(checked, 'filePath'));
    }
    if (id === `${AI_COMMANDS}rename-file`) {
      await this._parts.kernels.followRename(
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
      (await this._parts.files.find(removed))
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
    { window }: ICall,
    target?: string
  ): Promise<string[]> {
    const { files, folders, restrictions, windows } = this._parts;
    if (path === '') {
      throw invalid(`The Jupyter root cannot be ${verb}.`);
    }
    const isFolder = (await files.stat(path)).type === 'directory';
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
      await this._parts.otherNames.assertMove(
        file,
        target && movedPath(file, path, target)
      );
    }
    // The documents of the caller's page follow; another tab's could be left behind.
    const othersFollow =
      verb === 'copied' || (verb === 'renamed' && windows.followRenames);
    const held = (await windows.documents()).find(
      ({ path: open, windowId, edited }) =>
        isWithin(open, path) &&
        ((edited && verb !== 'renamed') ||
          (windowId !== window?.id && !othersFollow))
    );
    const running = verb !== 'copied' && (await this._firstRunning(notebooks));
    const obstacle =
      (held?.edited && `"${held.path}" has unsaved changes`) ||
      (held && `"${held.path}" is open in another browser tab`) ||
      (running && `"${running}" is running`);
    if (obstacle) {
      throw new ToolError(
        'CONFLICT',
        `Nothing was ${verb}, because ${obstacle}.`
      );
    }
    return notebooks;
  }

  private async _firstRunning(paths: string[]): Promise<string | undefined> {
    const { documents, notebooks, windows } = this._parts;
    const open = new Set((await windows.documents()).map(({ path }) => path));
    for (const path of paths) {
      const { userRuns = {} } = open.has(path)
        ? await notebooks.readAsOwner(path)
        : {};
      if (documents.at(path).queued.size || Object.keys(userRuns).length) {
        return path;
      }
    }
    return undefined;
  }

  private async _checkTarget(source: string, target: string): Promise<void> {
    const { files } = this._parts;
    assertMayWrite(target);
    await files.stat(source);
    await files.assertFree(target);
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
    const { kernels, notebooks } = this._parts;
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
