import { YFile } from '@jupyter/ydoc';

import { matchEditor } from '../matchEditor';

let file: YFile;
afterEach(() => file.dispose());

function fileWith(text: string): jest.Mock {
  file = new YFile();
  file.setSource(text);
  file.clearUndoHistory();
  const heard = jest.fn();
  file.ysource.observe(heard);
  return heard;
}

test('CRLF leaves the model unheard by editors, and undo does not bring it back', () => {
  const heard = fileWith('a\r\nb\r\nc');
  matchEditor(file);
  file.undo();
  expect(file.getSource()).toBe('a\nb\nc');
  expect(heard).not.toHaveBeenCalled();
});

test('a model that typing has set apart from its editor gets the text on show', () => {
  fileWith('a\r\n!b');
  matchEditor(file, { lineCount: 2, getLine: line => ['a', 'b!'][line] });
  expect(file.getSource()).toBe('a\nb!');
});

test('a lone CR, which shifts no offset, stays', () => {
  fileWith('a\rb');
  matchEditor(file);
  expect(file.getSource()).toBe('a\rb');
});
