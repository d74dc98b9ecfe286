import { YNotebook, type YCodeCell } from '@jupyter/ydoc';

import { ModelCell } from '../modelCell';

const SILENT = 'silent-change';

test("a kernel's output gives a cell a new version, and leaves that of its text", () => {
  const notebook = new YNotebook({ disableDocumentWideUndoRedo: true });
  const shared = notebook.addCell({ cell_type: 'code' }) as YCodeCell;
  let version = 0;
  const cell = new ModelCell('a', shared, () => ++version);
  const stream = { output_type: 'stream', name: 'stdout', text: '1\n' };
  shared.updateOutputs(0, 0, [stream], SILENT);
  const versions = [cell.version];
  shared.appendStreamOutput(0, '2\n', SILENT);
  notebook.dispose();
  expect([...versions, cell.version, cell.textVersion]).toEqual([2, 3, 1]);
});
