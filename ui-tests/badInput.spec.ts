import { expect, notebookOf, test, type Result } from './support';

/** Valid arguments for each tool, around the path that it takes. */
const CALLS: Record<string, (path: string) => Result> = {
  get_context: () => ({}),
  list_all_commands: () => ({ query: 'x' }),
  execute_command: filePath => ({
    command_id: 'jupyterlab-ai-commands:delete-file',
    args: { filePath }
  }),
  answer_dialog: () => ({ button: 'OK' }),
  wait_for_result: () => ({ pendingId: 'x' }),
  open_document: path => ({ path }),
  list_directory: path => ({ path }),
  read_file: filePath => ({ filePath }),
  write_file: filePath => ({ filePath, find: 'a', replace: 'b' }),
  create_file: fileName => ({ fileName }),
  create_notebook: name => ({ name }),
  read_notebook: notebookPath => ({ notebookPath }),
  read_cell: notebookPath => ({ notebookPath, cellId: 'c0' }),
  add_cell: notebookPath => ({ notebookPath, content: 'x' }),
  edit_cell: notebookPath => ({
    notebookPath,
    cellId: 'c0',
    find: 'a',
    replace: 'b'
  }),
  delete_cell: notebookPath => ({
    notebookPath,
    cellId: 'c0',
    sourceHash: 'h0'
  }),
  run_cell: notebookPath => ({ notebookPath, all: true }),
  save_notebook: notebookPath => ({ notebookPath }),
  run_code: notebookPath => ({ notebookPath, code: '1' }),
  interrupt_kernel: notebookPath => ({ notebookPath }),
  restart_kernel: notebookPath => ({ notebookPath }),
  edit_notebook: notebookPath => ({
    notebookPath,
    edits: [{ action: 'clear_outputs' }]
  }),
  run_all: notebookPath => ({ notebookPath }),
  list_notebooks: path => ({ path }),
  list_kernelspecs: () => ({}),
  list_variables: notebookPath => ({ notebookPath }),
  describe_dataframe: notebookPath => ({ notebookPath, name: 'df' })
};

const takingPaths = Object.keys(CALLS).filter(tool => CALLS[tool].length === 1);
const takingNotebooks = takingPaths.filter(
  tool => 'notebookPath' in CALLS[tool]('') || tool === 'open_document'
);

const failure = (code: string, text = '') => ({
  success: false,
  isError: true,
  code,
  error: expect.stringContaining(text)
});

test.beforeEach(({ lab }) =>
  lab.setSettings({ tools: [{ command: 'jupyter-webmcp:*' }] })
);
test.beforeEach(({ lab }) =>
  expect
    .poll(async () => (await lab.toolNames()).sort())
    .toEqual(Object.keys(CALLS).sort())
);

test.afterEach(async ({ lab, jupyter }) => {
  expect(await lab.ok('get_context')).toMatchObject({
    dialogs: [],
    documents: [],
    pending: []
  });
  expect(await jupyter.api('GET', 'api/kernels')).toEqual([]);
});

test('a missing path is not found, and a near one is suggested', async ({
  lab,
  files
}) => {
  const real = files.writeNotebook('analysis.ipynb', ['a']);
  for (const tool of takingPaths.filter(name => !name.startsWith('create'))) {
    const result = await lab.call(
      tool,
      CALLS[tool](files.path('analysys.ipynb'))
    );
    expect(result, tool).toMatchObject(failure('NOT_FOUND', `"${real}"`));
  }
  const onHost = await lab.call('read_notebook', {
    notebookPath: files.hostPath('analysis.ipynb')
  });
  expect(onHost).toMatchObject(failure('NOT_FOUND', `Did you mean "${real}"`));
  expect(files.list()).toEqual(['analysis.ipynb']);
});

test('a path out of the root is refused, and other spellings are one document', async ({
  lab,
  files
}) => {
  for (const tool of takingPaths) {
    expect(
      await lab.call(tool, CALLS[tool]('a/../../x.ipynb')),
      tool
    ).toMatchObject(failure('INVALID_ARGUMENT', 'root'));
  }
  const path = files.writeNotebook('a.ipynb', ['a']);
  for (const notebookPath of [`./${path}`, `/${path}`, `x/../${path}`]) {
    await lab.ok('add_cell', { notebookPath, content: 'b' });
  }
  expect(files.readNotebook('a.ipynb').cells).toHaveLength(4);
});

test('an unknown argument or a wrong type is refused, with the accepted arguments', async ({
  lab,
  files
}) => {
  const path = files.writeNotebook('a.ipynb', ['a']);
  const before = files.read('a.ipynb');
  for (const { name, inputSchema } of await lab.tools()) {
    const valid = CALLS[name](path);
    const properties = Object.entries<Result>(
      (inputSchema as Result).properties
    );
    const unknown = await lab.call(name, { ...valid, colour: 'red' });
    expect(unknown, name).toMatchObject(failure('INVALID_ARGUMENT', 'colour'));
    for (const [key, { type }] of properties) {
      expect(unknown.error).toContain(key);
      const wrong = await lab.call(name, {
        ...valid,
        [key]: type === 'object' ? 'text' : { a: 1 }
      });
      expect(wrong, `${name} ${key}`).toMatchObject(
        failure('INVALID_ARGUMENT', key)
      );
    }
  }
  expect(files.list()).toEqual(['a.ipynb']);
  expect(files.read('a.ipynb')).toBe(before);
});

test('arguments with two meanings, or none, are refused', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['a', 'b']);
  const before = files.read('a.ipynb');
  const cellId = 'c0';
  for (const [tool, args] of [
    ['run_cell', {}],
    ['run_cell', { cellId, all: true }],
    ['run_cell', { cellId, cellIds: ['c1'] }],
    ['run_cell', { cellIds: [] }],
    ['run_cell', { all: true, content: 'x' }],
    ['run_cell', { cellId, fromCellId: 'c1' }],
    ['run_cell', { cellId, content: 'no hash' }],
    ['run_cell', { find: 'x', replace: 'y' }],
    ['run_cell', { cellId, find: 'x' }],
    ['run_cell', { cellId, edits: [{ content: 'x' }] }],
    ['run_cell', { edits: [{ cellId }] }],
    ['run_cell', { edits: [{ find: 'x', replace: 'y' }] }],
    ['read_notebook', { asText: true, search: 'x' }],
    ['add_cell', { content: 'x', cells: [{ content: 'y' }] }],
    ['add_cell', { cells: [] }],
    ['add_cell', { content: 'x', position: 'above' }],
    ['add_cell', { content: 'x', position: 'end', referenceCellId: cellId }],
    ['edit_cell', { cellId }],
    ['edit_cell', { cellId, find: 'a' }],
    ['edit_cell', { cellId, content: 'x', find: 'a', replace: 'b' }],
    ['edit_notebook', { edits: [{ action: 'delete', cellId, content: 'x' }] }],
    ['read_notebook', { start: 1, end: 0 }],
    ['run_code', { code: '1', kernelId: 'k' }]
  ] as const) {
    const result = await lab.call(tool, { notebookPath, ...args });
    expect(result, `${tool} ${JSON.stringify(args)}`).toMatchObject(
      failure('INVALID_ARGUMENT')
    );
  }
  expect(files.read('a.ipynb')).toBe(before);
  await lab.ok('add_cell', {
    notebookPath,
    cells: [{ content: 'c', cellType: null }],
    content: null,
    position: null
  });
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
    for (const tool of takingNotebooks) {
      expect(
        await lab.call(tool, CALLS[tool](path)),
        `${tool} ${name}`
      ).toMatchObject(failure('UNREADABLE', path));
    }
    expect(await lab.call('create_notebook', { name: path })).toMatchObject(
      failure('ALREADY_EXISTS')
    );
    expect(files.readBytes(`${name}.ipynb`)).toEqual(Buffer.from(content));
  }
});

test('a document of the wrong kind names the tool for it', async ({
  lab,
  files
}) => {
  const notebook = files.writeNotebook('a.ipynb', ['a']);
  const text = files.write('a.txt', 'a');
  const binary = files.write('a.bin', Buffer.from([0xff, 0xfe, 0x00, 0x80]));
  for (const tool of ['read_file', 'write_file']) {
    expect(await lab.call(tool, CALLS[tool](notebook))).toMatchObject(
      failure('INVALID_ARGUMENT', 'read_notebook')
    );
    expect(await lab.call(tool, CALLS[tool](files.folder))).toMatchObject(
      failure('INVALID_ARGUMENT', 'list_directory')
    );
    expect(await lab.call(tool, CALLS[tool](binary))).toMatchObject(
      failure('UNREADABLE')
    );
  }
  expect(await lab.call('open_document', { path: binary })).toMatchObject(
    failure('UNREADABLE')
  );
  expect(await lab.call('read_notebook', { notebookPath: text })).toMatchObject(
    failure('INVALID_ARGUMENT', 'read_file')
  );
  expect(
    await lab.call('create_file', { fileName: files.path('b.ipynb') })
  ).toMatchObject(failure('INVALID_ARGUMENT', 'create_notebook'));
  expect(
    await lab.call('create_file', { fileName: `${text}/b.txt` })
  ).toMatchObject({ success: false });
  expect(
    await lab.call('create_file', { fileName: files.path('new/.hidden') })
  ).toMatchObject({ success: false });
  expect(files.list()).toEqual(['a.bin', 'a.ipynb', 'a.txt']);
});
