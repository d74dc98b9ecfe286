import type * as nbformat from '@jupyterlab/nbformat';
import type { KernelMessage } from '@jupyterlab/services';

import { LIMITS } from '../core/limits';
import { headAndTail } from '../core/text';

const DROPPED = 'too much output to keep';
/** Leaves a notebook that holds one such cell small enough to open. */
const MOST_CHARACTERS = LIMITS.documentBytes / 2;

export const CUT_OUTPUTS: nbformat.IStream = {
  output_type: 'stream',
  name: 'stderr',
  text: `[… outputs cut: ${DROPPED}]\n`
};

interface IEntry {
  output: nbformat.IOutput;
  size: number;
  displayId?: string;
}

interface IContent {
  transient?: { display_id?: string };
  wait?: boolean;
  name?: string;
  text?: string;
}

/**
 * Builds a cell's outputs from kernel messages where no widget does. It draws
 * nothing, and keeps only the start and the end of endless output.
 */
export class OutputCollector {
  constructor(
    private _most: { characters: number; outputs: number } = {
      characters: LIMITS.keptOutputCharacters,
      outputs: LIMITS.keptOutputs
    }
  ) {}

  get outputs(): nbformat.IOutput[] {
    return this._entries.map(entry => entry.output);
  }

  /** Whether a later cell could still update one of the outputs. */
  get hasDisplays(): boolean {
    return this._entries.some(entry => entry.displayId);
  }

  collect(msg: KernelMessage.IIOPubMessage): void {
    const type = msg.header.msg_type;
    const { transient, ...content } = msg.content as IContent;
    const displayId = transient?.display_id;
    if (type === 'clear_output') {
      this._clearNext = true;
      if (!content.wait) {
        this._clear();
      }
    } else if (type === 'update_display_data') {
      for (const entry of this._entries) {
        if (displayId && entry.displayId === displayId) {
          entry.output = { ...entry.output, ...content };
        }
      }
    } else if (
      ['stream', 'display_data', 'execute_result', 'error'].includes(type)
    ) {
      this.add({ output_type: type, ...content }, displayId);
    }
  }

  add(output: nbformat.IOutput, displayId?: string): void {
    if (this._clearNext) {
      this._clear();
    }
    const last = this._entries.at(-1);
    const isStream = output.output_type === 'stream';
    if (
      isStream &&
      last?.output.output_type === 'stream' &&
      last.output.name === output.name
    ) {
      this._size -= last.size;
      this._entries.pop();
      output = {
        ...output,
        text: `${last.output.text as string}${output.text as string}`
      };
    }
    const text = isStream ? (output.text as string) : JSON.stringify(output);
    if (isStream && text.length > this._most.characters) {
      // Cut well below the limit, so that the next message need not cut again.
      const kept = headAndTail(text, this._most.characters / 2, () => DROPPED);
      return this._push({
        output: { ...output, text: kept },
        size: kept.length
      });
    }
    this._push({ output, size: text.length, displayId });
  }

  private _push(entry: IEntry): void {
    const entries = this._entries;
    entries.push(entry);
    this._size += entry.size;
    if (
      entries.length > 2 &&
      (entries.length > this._most.outputs || this._size > MOST_CHARACTERS)
    ) {
      const quarter = Math.ceil(entries.length / 4);
      entries.splice(quarter, entries.length - 2 * quarter, {
        output: CUT_OUTPUTS,
        size: 0
      });
      this._size = entries.reduce((sum, each) => sum + each.size, 0);
    }
  }

  private _clear(): void {
    this._entries = [];
    this._size = 0;
    this._clearNext = false;
  }

  private _clearNext = false;
  private _entries: IEntry[] = [];
  private _size = 0;
}
