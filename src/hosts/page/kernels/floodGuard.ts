import type * as nbformat from '@jupyterlab/nbformat';
import type { IOutputAreaModel } from '@jupyterlab/outputarea';
import type { Kernel } from '@jupyterlab/services';
import { KernelMessage } from '@jupyterlab/services';

import { LIMITS } from '../../../engine/core/limits';
import { lineAt } from '../../../engine/core/text';
import {
  CUT_OUTPUTS,
  OutputCollector
} from '../../../engine/kernels/outputCollector';

const TAIL = { characters: 20_000, outputs: 100 };
/** Below this, JupyterLab's own handling of a message is quick. */
const BULK_CHARACTERS = 5000;

/**
 * Keeps the page responsive while a cell on show prints without end: past the
 * limits the cell gets a mark, and then only the last of its output.
 */
export class FloodGuard {
  constructor(
    private _model: IOutputAreaModel,
    future?: Pick<Kernel.IShellFuture, 'isDisposed' | 'registerMessageHook'>
  ) {
    if (future && !future.isDisposed) {
      future.registerMessageHook(msg => this._passes(msg));
    }
  }

  /** The cell's outputs, with those that are held back. */
  get outputs(): nbformat.IOutput[] {
    return [...this._model.toJSON(), ...(this._tail?.outputs ?? [])];
  }

  private _passes(msg: KernelMessage.IIOPubMessage): boolean {
    const isStream = KernelMessage.isStreamMsg(msg);
    if (!isStream && !KernelMessage.isDisplayDataMsg(msg)) {
      this._release(msg);
      return true;
    }
    if (isStream) {
      const { text } = msg.content;
      this._lines += lineAt(text, text.length) - 1;
      // A progress bar overwrites itself.
      this._characters += text.includes('\r') ? 0 : text.length;
    }
    if (!this._tail && this._isFull) {
      this._tail = new OutputCollector(TAIL);
      this._model.add(CUT_OUTPUTS);
    }
    this._tail?.collect(msg);
    return !this._tail && !(isStream && this._appendBulk(msg.content));
  }

  private get _isFull(): boolean {
    return (
      this._characters > LIMITS.shownOutputCharacters ||
      this._lines > LIMITS.shownOutputLines ||
      this._model.length >= LIMITS.keptOutputs
    );
  }

  private _release(msg: KernelMessage.IIOPubMessage): void {
    const type = msg.header.msg_type;
    if (type === 'clear_output') {
      this._characters = this._lines = 0;
      this._tail = undefined;
    } else if (['status', 'error', 'execute_result'].includes(type)) {
      this._tail?.outputs.forEach(output => this._model.add(output));
      this._tail = undefined;
    }
  }

  /** JupyterLab copies all of a stream for each line that it adds; this does not. */
  private _appendBulk({ name, text }: { name: string; text: string }): boolean {
    const [first, last] = [text.indexOf('\n') + 1, text.lastIndexOf('\n')];
    if (last - first < BULK_CHARACTERS || /[\r\b]/.test(text)) {
      return false;
    }
    const model = this._model;
    const add = (part: string): number =>
      model.add({ output_type: 'stream', name, text: part });
    // The line ends on both sides put the model's own cursor at the end.
    const stream = model.get(add(text.slice(0, first)) - 1).streamText!;
    stream.insert(stream.text.length, text.slice(first, last));
    add(text.slice(last));
    return true;
  }

  private _characters = 0;
  private _lines = 0;
  private _tail?: OutputCollector;
}
