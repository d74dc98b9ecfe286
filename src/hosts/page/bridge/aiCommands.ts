import type { CommandRegistry } from '@lumino/commands';
import type { ReadonlyPartialJSONObject } from '@lumino/coreutils';

import { ToolError } from '../../../engine/core/errors';
import { AI_COMMANDS } from '../../../engine/guardrails/actions';

export interface IListedEntry {
  path: string;
  type: string;
  size: number;
}

/** The commands of jupyterlab-ai-commands that tools do their work with. */
export class AiCommands {
  constructor(private _commands: CommandRegistry) {}

  async listDirectory(
    path: string,
    includeHidden: boolean
  ): Promise<IListedEntry[]> {
    const args = { path, includeHidden };
    return (await this._run<{ items: IListedEntry[] }>('list-directory', args))
      .items;
  }

  async listKernels(): Promise<
    { id: string; name: string; execution_state?: string }[]
  > {
    return (await this._run<{ kernels: [] }>('list-kernels')).kernels;
  }

  listKernelSpecs(): Promise<{
    kernelspecs: { name: string; display_name: string; language: string }[];
    default: string | null;
  }> {
    return this._run('list-kernelspecs');
  }

  openFile(filePath: string, background: boolean): Promise<unknown> {
    return this._run('open-file', { filePath, background });
  }

  saveNotebook(notebookPath: string): Promise<unknown> {
    return this._run('save-notebook', { notebookPath });
  }

  private async _run<T>(
    name: string,
    args: ReadonlyPartialJSONObject = {}
  ): Promise<T> {
    if (!this._commands.hasCommand(AI_COMMANDS + name)) {
      throw new ToolError(
        'COMMAND_FAILED',
        'The extension jupyterlab-ai-commands is missing or disabled. Ask the user to install or enable it.'
      );
    }
    return (await this._commands.execute(AI_COMMANDS + name, args)) as T;
  }
}
