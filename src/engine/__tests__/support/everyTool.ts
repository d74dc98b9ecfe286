import type { Result } from './world';

/** Valid arguments for each tool, around the path that it takes. */
export const CALLS: Record<string, (path: string) => Result> = {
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

export const TAKING_PATHS = Object.keys(CALLS).filter(
  tool => CALLS[tool].length === 1
);

export const TAKING_NOTEBOOKS = TAKING_PATHS.filter(
  tool => 'notebookPath' in CALLS[tool]('') || tool === 'open_document'
);
