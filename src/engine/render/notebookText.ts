import type { Fields } from '../core/errors';

/** A cell of a read as plain text: a heading line, its source, and its output. */
export function cellText(cell: Fields): string {
  const { index, id, type, source, output, state, nextOffset } = cell;
  const heading = [
    `@${index as number}`,
    type !== 'code' && type,
    state,
    cell.outdated && 'outdated',
    cell.readOnly && 'read-only'
  ];
  return [
    heading.filter(Boolean).join(' '),
    source,
    nextOffset !== undefined &&
      `[… cut: read_cell cellId=${id as string} offset=${nextOffset as number}]`,
    output && `=> ${output as string}`
  ]
    .filter(Boolean)
    .join('\n');
}
