import { PathExt } from '@jupyterlab/coreutils';
import { KernelAPI } from '@jupyterlab/services';

import type { Fields } from '../../engine/core/errors';
import { messageOf, ToolError } from '../../engine/core/errors';
import { excerpt } from '../../engine/core/text';
import { AI_COMMANDS } from '../../engine/guardrails/actions';
import { KernelSpecs } from '../../engine/kernels/kernelSpecs';
import type { IKernels } from '../../engine/ports/kernels';
import type { ICommandInfo, ICommands } from '../../engine/ports/window';
import type { IServices } from './services';

interface ICommand {
  label: string;
  required?: string[];
  optional?: string[];
  run(args: Record<string, string>): Promise<Fields | void>;
}

/**
 * The commands of jupyterlab-ai-commands that show nothing, for when no page is
 * open. They take the same arguments and give the same fields.
 */
export class KeeperCommands implements ICommands {
  constructor(services: IServices, kernels: IKernels) {
    for (const [name, command] of Object.entries(define(services, kernels))) {
      this._commands.set(AI_COMMANDS + name, command);
    }
  }

  async has(id: string): Promise<boolean> {
    return this._commands.has(id);
  }

  async list(): Promise<ICommandInfo[]> {
    return [...this._commands].map(([id, { label }]) => ({ id, label }));
  }

  async argumentsOf(id: string): Promise<Fields | undefined> {
    const { required = [], optional = [] } = this._commands.get(id) ?? {};
    const names = [...required, ...optional];
    const properties = Object.fromEntries(
      names.map(name => [name, { type: 'string' }])
    );
    return names.length ? { type: 'object', properties, required } : undefined;
  }

  /** Nobody is typing. */
  async waitForPause(): Promise<void> {}

  async run(id: string, args: Fields): Promise<{ result: Fields }> {
    try {
      const command = this._commands.get(id)!;
      const fields = await command.run(args as Record<string, string>);
      return { result: { success: true, ...fields } };
    } catch (error) {
      const cause = excerpt(messageOf(error), 1000);
      throw new ToolError('COMMAND_FAILED', `${id} failed: ${cause}`);
    }
  }

  private _commands = new Map<string, ICommand>();
}

function define(
  { contents, kernels: manager, serverSettings }: IServices,
  kernels: IKernels
): Record<string, ICommand> {
  return {
    'rename-file': {
      label: 'Rename or move a file',
      required: ['oldPath', 'newPath'],
      run: async ({ oldPath, newPath }) =>
        void (await contents.rename(oldPath, newPath))
    },
    'copy-file': {
      label: 'Copy a file',
      required: ['sourcePath', 'destinationPath'],
      async run({ sourcePath, destinationPath: target }) {
        // Jupyter chooses a copy's name.
        const copy = await contents.copy(sourcePath, PathExt.dirname(target));
        if (copy.path !== target) {
          await contents.rename(copy.path, target);
        }
      }
    },
    'delete-file': {
      label: 'Delete a file',
      required: ['filePath'],
      run: ({ filePath }) => contents.delete(filePath)
    },
    'list-kernels': {
      label: 'List the running kernels',
      async run() {
        await manager.refreshRunning();
        const running = [...manager.running()];
        return { kernels: running, count: running.length };
      }
    },
    'start-kernel': {
      label: 'Start a kernel',
      optional: ['language', 'kernelName'],
      async run({ kernelName, language }) {
        const { name } = await new KernelSpecs(kernels).choose(
          kernelName ? { name: kernelName } : { language }
        );
        const { id } = await KernelAPI.startNew({ name }, serverSettings);
        const kernel = await kernels.connect(id);
        if (!kernel) {
          throw new Error('The kernel ended as it started.');
        }
        await kernels.connections.info(kernel.connection);
        return { kernelId: id, kernelName: name, status: 'idle' };
      }
    },
    'shutdown-kernel': {
      label: 'Shut down a kernel',
      required: ['kernelId'],
      run: ({ kernelId }) => manager.shutdown(kernelId)
    }
  };
}
