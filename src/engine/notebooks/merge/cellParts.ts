import type * as nbformat from '@jupyterlab/nbformat';
import type { PartialJSONValue } from '@lumino/coreutils';
import { JSONExt } from '@lumino/coreutils';

import { sourceOf } from '../../activity/change';
import type { Fields } from '../../core/errors';
import type { INotebookContent } from '../../ports/documents';

/** Metadata that goes with a cell's outputs. */
export const RUN_KEYS = ['trusted', 'execution'];
/** Notebook metadata that JupyterLab and its kernels write unasked. */
export const KERNEL_KEYS = ['kernelspec', 'language_info', 'widgets'];

export function same(a: unknown, b: unknown): boolean {
  return (
    a === b ||
    (a !== undefined &&
      b !== undefined &&
      JSONExt.deepEqual(a as PartialJSONValue, b as PartialJSONValue))
  );
}

export function without(fields: Fields = {}, keys: string[]): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([key]) => !keys.includes(key))
  );
}

export function sameText(a: nbformat.ICell, b: nbformat.ICell): boolean {
  return a.cell_type === b.cell_type && sourceOf(a) === sourceOf(b);
}

/** Whether two cells have the same outputs and count, in a model's form or a file's. */
export function sameRun(a: nbformat.ICell, b: nbformat.ICell): boolean {
  return (
    (a.execution_count ?? null) === (b.execution_count ?? null) &&
    (a.outputs === b.outputs || same(plainOutputs(a), plainOutputs(b)))
  );
}

/** Ids and trust aside. */
export function sameCell(a: nbformat.ICell, b: nbformat.ICell): boolean {
  return (
    a === b ||
    (sameText(a, b) &&
      sameRun(a, b) &&
      same(without(a.metadata, RUN_KEYS), without(b.metadata, RUN_KEYS)) &&
      same(a.attachments ?? {}, b.attachments ?? {}))
  );
}

/** Whether neither has work that the other lacks. Of the cells in `ran`, only the text counts. */
export function sameWork(
  a: INotebookContent,
  b: INotebookContent,
  ran: ReadonlySet<string> = new Set()
): boolean {
  return (
    a.cells.length === b.cells.length &&
    same(without(a.metadata, KERNEL_KEYS), without(b.metadata, KERNEL_KEYS)) &&
    a.cells.every(({ id, cell }, index) =>
      (ran.has(id) ? sameText : sameCell)(cell, b.cells[index].cell)
    )
  );
}

/** With lists of lines joined, and a stream in one piece, as a model has them. */
export function plainOutputs(cell: nbformat.ICell): nbformat.IOutput[] {
  const outputs: Fields[] = [];
  for (const output of (cell.outputs ?? []) as Fields[]) {
    const last = outputs.at(-1);
    if (output.output_type !== 'stream') {
      outputs.push(output.data ? plainDisplay(output) : output);
    } else if (last?.output_type === 'stream' && last.name === output.name) {
      last.text = joined(last.text) + joined(output.text);
    } else {
      outputs.push({ ...output, text: joined(output.text) });
    }
  }
  return outputs as nbformat.IOutput[];
}

function plainDisplay(output: Fields): Fields {
  const data = Object.entries(output.data as Fields).map(([type, value]) => [
    type,
    Array.isArray(value) && !type.endsWith('json') ? joined(value) : value
  ]);
  return {
    metadata: {},
    ...without(output, ['transient']),
    data: Object.fromEntries(data) as Fields
  };
}

function joined(lines: unknown): string {
  return [lines].flat().join('');
}
