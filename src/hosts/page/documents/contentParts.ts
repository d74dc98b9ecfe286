import type * as nbformat from '@jupyterlab/nbformat';

/**
 * What agents can change of a document, in pieces that are the same in a model
 * and in the file saved from it: a text's lines, or each cell's text and outputs.
 */
export type Parts = readonly string[];

export interface IPartsChange {
  before: Parts;
  after: Parts;
}

export function partsOf(content: string | nbformat.INotebookContent): Parts {
  return typeof content === 'string'
    ? content.split(/\r\n?|\n/)
    : [
        content.metadata?.kernelspec?.name ?? '',
        ...content.cells.flatMap(cellParts)
      ];
}

export function sameParts(a: Parts, b: Parts): boolean {
  return a.length === b.length && a.every((part, index) => part === b[index]);
}

/** Whether `parts` have this change in them, whatever else has changed. */
export function holdsChange(
  parts: Parts,
  { before, after }: IPartsChange
): boolean {
  const [was, wanted, is] = [before, after, parts].map(counter);
  const changed = [...before, ...after].filter(
    part => was(part) !== wanted(part)
  );
  if (changed.length === 0) {
    // A move adds and removes nothing, so only the order shows it.
    return sameParts(before, after) || sameParts(parts, after);
  }
  return changed.every(part =>
    wanted(part) > was(part)
      ? is(part) >= wanted(part)
      : is(part) <= wanted(part)
  );
}

function counter(parts: Parts): (part: string) => number {
  const counts = new Map<string, number>();
  parts.forEach(part => counts.set(part, (counts.get(part) ?? 0) + 1));
  return part => counts.get(part) ?? 0;
}

function cellParts(cell: nbformat.ICell): string[] {
  const { cell_type, source, metadata, execution_count } = cell;
  const outputs = ((cell.outputs ?? []) as nbformat.IOutput[]).map(outputText);
  const text = JSON.stringify([
    cell_type,
    joined(source),
    metadata?.tags ?? []
  ]);
  return outputs.length || execution_count
    ? [text, JSON.stringify([execution_count ?? null, outputs])]
    : [text];
}

function outputText({ text, data, evalue }: nbformat.IOutput): string {
  return joined(
    text ?? (data as nbformat.IMimeBundle | undefined)?.['text/plain'] ?? evalue
  );
}

function joined(lines: unknown): string {
  return [lines].flat().join('');
}
