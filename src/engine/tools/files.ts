import { invalid } from '../core/errors';
import { mask } from '../core/secrets';
import { characterStart, hashText, lineAt, pageEnd } from '../core/text';
import { changesText } from '../core/textChange';
import { assertNotNotebook, textPayload } from '../documents/textFiles';
import { textForm } from '../documents/textForm';
import {
  count,
  described,
  optional,
  path,
  positive,
  text,
  textChange
} from './arguments';
import { defineTool } from './tool';

export const readFile = defineTool({
  name: 'read_file',
  title: 'Read a file',
  description:
    'Read a text file, unsaved edits included. A long one gives nextOffset, and its sourceHash comes with the last page.',
  effect: 'read',
  standsFor: ['get-file-info'],
  arguments: {
    filePath: path,
    startLine: optional(positive, 'From 1.'),
    endLine: optional(positive, 'Inclusive.'),
    offset: optional(count, 'A nextOffset.')
  },
  async handler({ filePath, startLine, endLine, offset }, call, { textFiles }) {
    if (startLine !== undefined && offset !== undefined) {
      throw invalid('Give either startLine or offset, not both.');
    }
    if ((endLine ?? Infinity) < (startLine ?? 1)) {
      throw invalid('endLine comes before startLine.');
    }
    const source = await textFiles.read(filePath);
    const shown = mask(source);
    const start = characterStart(
      shown,
      offset ?? lineStart(shown, startLine ?? 1)
    );
    if (start > shown.length) {
      throw invalid(
        `"${filePath}" ends before that, at line ${lineCount(shown)} and offset ${shown.length}.`
      );
    }
    const stop = endLine
      ? Math.min(lineStart(shown, endLine + 1), shown.length)
      : shown.length;
    const end = pageEnd(shown.slice(0, stop), start, call.budget);
    const whole = start === 0 && end === shown.length;
    const sourceHash = end === shown.length ? hashText(source) : undefined;
    if (sourceHash) {
      textFiles.seen.set(filePath, sourceHash);
    }
    return {
      content: shown.slice(start, end),
      sourceHash,
      startLine: start > 0 ? lineAt(shown, start) : undefined,
      lineCount: whole ? undefined : lineCount(shown),
      nextOffset: end < stop ? end : undefined
    };
  }
});

export const writeFile = defineTool({
  name: 'write_file',
  title: 'Change a file',
  description:
    'Change and save an existing text file, with find + replace or with content + sourceHash. Not for notebooks. A kernel that imported it keeps the old version.',
  effect: 'consequential',
  standsFor: ['set-file-content'],
  opensDialogs: true,
  arguments: { filePath: path, ...textChange },
  async handler({ filePath, ...change }, _call, { textFiles }) {
    if (!changesText(change)) {
      throw invalid('Give content with sourceHash, or find with replace.');
    }
    const [before, after] = await textFiles.write(filePath, change);
    const seen = textFiles.seen.get(filePath);
    if (!change.sourceHash && seen && seen !== hashText(before)) {
      // A hash would let the agent replace the text that it has not seen.
      const note =
        'Someone else has changed the file since you read it; read_file gives its sourceHash.';
      return { note, saved: true };
    }
    const sourceHash = hashText(after);
    textFiles.seen.set(filePath, sourceHash);
    return { sourceHash, saved: true };
  }
});

export const createFile = defineTool({
  name: 'create_file',
  title: 'Create a file',
  description: 'Create a text file, and any missing folders. Never overwrites.',
  effect: 'change',
  standsFor: ['create-file'],
  arguments: {
    fileName: described(path, 'A name or path.'),
    content: optional(text)
  },
  async handler({ fileName, content = '' }, call, { creator, textFiles }) {
    assertNotNotebook(fileName);
    await creator.create(fileName, textPayload(content));
    call.entry.path = fileName;
    const sourceHash = hashText(textForm(content).text);
    textFiles.seen.set(fileName, sourceHash);
    return { filePath: fileName, sourceHash, saved: true };
  }
});

/** The offset of a line counted from 1; past the end if there is none. */
function lineStart(content: string, line: number): number {
  let offset = 0;
  for (let current = 1; current < line && offset <= content.length; current++) {
    offset = content.indexOf('\n', offset) + 1 || content.length + 1;
  }
  return offset;
}

function lineCount(content: string): number {
  return lineAt(content, content.length - 1);
}
