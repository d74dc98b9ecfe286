import type { CommandRegistry } from '@lumino/commands';
import type { ReadonlyPartialJSONObject } from '@lumino/coreutils';

import { ToolError } from '../../../engine/core/errors';
import { AI_COMMANDS } from '../../../engine/guardrails/actions';
import type { IListedEntry } from '../../../engine/ports/storage';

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
