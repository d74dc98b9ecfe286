import { invalid } from '../core/errors';
import { changesText } from '../core/textChange';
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
  handler({ filePath, ...range }, call, { reader }) {
    const { startLine, endLine, offset } = range;
    if (startLine !== undefined && offset !== undefined) {
      throw invalid('Give either startLine or offset, not both.');
    }
    if ((endLine ?? Infinity) < (startLine ?? 1)) {
      throw invalid('endLine comes before startLine.');
    }
    return reader.file(filePath, range, call);
  }
});

export const writeFile = defineTool({
  name: 'write_file',
  title: 'Change a file',
  description:
    'Change and save an existing text file, with find + replace or with content + sourceHash. Not for notebooks. A kernel that imported it keeps the old version.',
  effect: 'consequential',
  standsFor: ['set-file-content'],
  arguments: { filePath: path, ...textChange },
  async handler({ filePath, ...change }, call, { textFiles }) {
    if (!changesText(change)) {
      throw invalid('Give content with sourceHash, or find with replace.');
    }
    const sourceHash = await textFiles.write(filePath, change, call);
    const note =
      'You have not read all of its current text; read_file gives its sourceHash.';
    return { sourceHash, note: sourceHash ? undefined : note, saved: true };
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
  async handler({ fileName, content = '' }, call, { textFiles }) {
    const sourceHash = await textFiles.create(fileName, content, call);
    call.log({ path: fileName });
    return { filePath: fileName, sourceHash, saved: true };
  }
});
