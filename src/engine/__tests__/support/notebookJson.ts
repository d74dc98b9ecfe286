/** The source of a code cell, or any fields of an nbformat cell. */
export type CellSpec = string | Record<string, unknown>;

const PYTHON = {
  name: 'python3',
  display_name: 'Python 3',
  language: 'python'
};

/**
 * An nbformat 4.5 notebook. Cells get the ids `c0`, `c1` and so on. `extra`
 * replaces top-level fields, except that its `metadata` joins the kernel spec.
 */
export function notebookOf(
  cells: CellSpec[],
  extra: Record<string, any> = {}
): any {
  const { nbformat_minor = 5 } = extra;
  return {
    nbformat: 4,
    nbformat_minor,
    cells: cells.map((spec, index) => {
      const cell = typeof spec === 'string' ? { source: spec } : spec;
      const { cell_type = 'code' } = cell;
      return {
        cell_type,
        ...(nbformat_minor >= 5 && { id: `c${index}` }),
        metadata: {},
        source: '',
        ...(cell_type === 'code' && { execution_count: null, outputs: [] }),
        ...cell
      };
    }),
    ...extra,
    metadata: { kernelspec: PYTHON, ...extra.metadata }
  };
}

/** The notebook with each source and stream as one string, not a list of lines. */
export function withJoinedText(notebook: any): any {
  for (const cell of notebook.cells ?? []) {
    cell.source = [cell.source].flat().join('');
    for (const output of cell.outputs ?? []) {
      if (output.text) {
        output.text = [output.text].flat().join('');
      }
    }
  }
  return notebook;
}
