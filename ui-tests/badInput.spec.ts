import { expect, notebookOf, test } from './support';

const failure = (code: string, text = '') => ({
  success: false,
  isError: true,
  code,
  error: expect.stringContaining(text)
});

test.afterEach(async ({ lab, jupyter }) => {
  expect(await lab.ok('get_context')).toMatchObject({
    dialogs: [],
    documents: [],
    pending: []
  });
  expect(await jupyter.api('GET', 'api/kernels')).toEqual([]);
});

test('the browser leaves the checking of arguments to the tools', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['a']);
  const add = (args: object) =>
    lab.call('add_cell', { notebookPath, content: 'b', ...args });
  expect(await add({ colour: 'red' })).toMatchObject(
    failure('INVALID_ARGUMENT', 'colour')
  );
  expect(await add({ content: { a: 1 } })).toMatchObject(
    failure('INVALID_ARGUMENT', 'content')
  );
  expect((await add({ position: null })).success).toBe(true);
});

test('a corrupt notebook is unreadable, and is left as it is', async ({
  lab,
  files
}) => {
  const whole = JSON.stringify(notebookOf(['a']));
  const corrupt = {
    cut: whole.slice(0, 60),
    empty: '',
    list: '[]',
    object: '{}',
    merge: `<<<<<<< HEAD\n${whole}`,
    binary: Buffer.from([0xff, 0xfe, 0x00, 0x80]),
    cells: JSON.stringify({ ...notebookOf([]), cells: 'none' }),
    source: JSON.stringify(notebookOf([{ source: 5 }]))
  };
  for (const [name, content] of Object.entries(corrupt)) {
    const path = files.write(`${name}.ipynb`, content);
    expect(await lab.call('open_document', { path }), name).toMatchObject(
      failure('UNREADABLE', path)
    );
    expect(files.readBytes(`${name}.ipynb`)).toEqual(Buffer.from(content));
  }
});

test('a binary file is unreadable, and a file that the server refuses leaves nothing behind', async ({
  lab,
  files
}) => {
  const binary = files.write('a.bin', Buffer.from([0xff, 0xfe, 0x00, 0x80]));
  expect(await lab.call('read_file', { filePath: binary })).toMatchObject(
    failure('UNREADABLE')
  );
  expect(await lab.call('open_document', { path: binary })).toMatchObject(
    failure('UNREADABLE')
  );
  expect(
    await lab.call('create_file', { fileName: files.path('new/.hidden') })
  ).toMatchObject({ success: false });
  expect(files.list()).toEqual(['a.bin']);
});
