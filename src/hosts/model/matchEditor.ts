import type { YFile } from '@jupyter/ydoc';
import type { CodeEditor } from '@jupyterlab/codeeditor';

import { plainLines } from '../../engine/core/lineEnds';

/**
 * Gives a shared text the offsets of its editor. Call it before a change, and
 * outside any transaction.
 *
 * CodeMirror counts CRLF as one character and the model as two, yet each takes
 * the other's changes by offset. They then land in the wrong place.
 */
export function matchEditor(
  { ysource }: Pick<YFile, 'ysource'>,
  editor?: Pick<CodeEditor.IEditor, 'lineCount' | 'getLine'> | null
): void {
  const held = ysource.toJSON();
  const plain = plainLines(held);
  // They differ if the user has typed since the CRLF came.
  const shown = editor
    ? Array.from({ length: editor.lineCount }, (_, line) =>
        editor.getLine(line)
      ).join('\n')
    : plain;
  if (shown === plain && shown.length === held.length) {
    return;
  }
  ysource.doc!.transact(({ changed }) => {
    // All of it: an editor in another browser refuses a change that runs past
    // its end, and so stays right.
    ysource.delete(0, held.length);
    ysource.insert(0, shown);
    // The editors here show this text already, and must not hear of it.
    (changed as Map<unknown, unknown>).delete(ysource);
  });
}
