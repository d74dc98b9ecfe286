import type { CommandRegistry } from '@lumino/commands';
import type { ReadonlyPartialJSONObject } from '@lumino/coreutils';

import type { Fields } from '../../../engine/core/errors';
import { messageOf, ToolError } from '../../../engine/core/errors';
import { excerpt } from '../../../engine/core/text';
import type {
  ICommandInfo,
  ICommands,
  IShown
} from '../../../engine/ports/window';
import type { CallDialogs } from '../dialogs/dialogs';
import { describeValue } from './describeValue';
import type { FocusGuard } from './focusGuard';
import { IN_BACKGROUND } from './focusGuard';

/** Runs Jupyter's commands, and those of jupyterlab-ai-commands, for the engine. */
export class CommandBridge implements ICommands {
  constructor(
    private _commands: CommandRegistry,
    private _dialogs: CallDialogs,
    private _focus: FocusGuard
  ) {}

  async has(id: string): Promise<boolean> {
    return this._commands.hasCommand(id);
  }

  async list(): Promise<ICommandInfo[]> {
    return this._commands.listCommands().map(id => this.describe(id));
  }

  describe(id: string): ICommandInfo {
    const text = (kind: 'label' | 'caption'): string | undefined => {
      try {
        return this._commands[kind](id) || undefined;
      } catch {
        // Some labels cannot be made without the command's arguments.
        return undefined;
      }
    };
    const [label, caption] = [text('label'), text('caption')];
    return { id, label, caption: caption === label ? undefined : caption };
  }

  async argumentsOf(id: string): Promise<Fields | undefined> {
    const description = await this._commands.describedBy(id).catch(() => null);
    const schema = description?.args as Fields | null | undefined;
    return Object.keys(schema?.properties ?? {}).length ? schema! : undefined;
  }

  waitForPause(id: string): Promise<void> {
    return this._focus.waitForPause(id);
  }

  async run(
    id: string,
    args: Fields,
    callId: string
  ): Promise<IShown & { result: unknown }> {
    const run = (): Promise<unknown> =>
      this._run(id, args as ReadonlyPartialJSONObject);
    const { result, heldBack } = await this._dialogs.during(
      callId,
      () => this._focus.run(run),
      true
    );
    return { result: describeValue(result), ...(heldBack && IN_BACKGROUND) };
  }

  private async _run(
    id: string,
    args: ReadonlyPartialJSONObject
  ): Promise<unknown> {
    const failed = (cause: string): ToolError =>
      new ToolError('COMMAND_FAILED', `${id} ${excerpt(cause, 1000)}`);
    let result: unknown;
    try {
      if (!this._commands.isEnabled(id, args)) {
        throw failed(
          'is disabled just now. It may need a certain document in front (open_document) or other arguments.'
        );
      }
      result = await this._commands.execute(id, args);
    } catch (error) {
      throw error instanceof ToolError
        ? error
        : failed(`failed: ${messageOf(error)}`);
    }
    const { success, error, message } = (result ?? {}) as Fields;
    if (success === false) {
      throw failed(
        `failed: ${JSON.stringify(describeValue(error ?? message))}`
      );
    }
    return result;
  }
}
