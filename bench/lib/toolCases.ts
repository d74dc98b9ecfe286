import { setTimeout as delay } from 'node:timers/promises';
import { NEEDLE } from './inputs';

/** What the calls of one round work on. */
export interface Scene {
  folder: string;
  notebookPath: string;
  filePath: string;
  /** The cell that holds `NEEDLE`. */
  cellId: string;
  /** Counts from 0, so that each round changes something. */
  round: number;
  /** A call that prepares for the measured one, and is not counted. */
  prepare(tool: string, args: object): Promise<any>;
}

export interface ToolCase {
  /** The tool's name, and after a comma what it is asked. */
  label: string;
  args(scene: Scene): object | Promise<object>;
  /** An optional tool, reached through `execute_command`. */
  optional?: true;
  /** It takes seconds, so it is measured once, after the others. */
  once?: true;
}

const DATAFRAME = `import pandas as pd
frame = pd.DataFrame({"a": range(1000), "b": 0.5, "c": "text"})`;

const inNotebook = ({ notebookPath }: Scene): object => ({ notebookPath });

const atCell = ({ notebookPath, cellId }: Scene): object => ({
  notebookPath,
  cellId
});

const change = ({ round }: Scene): object => ({
  find: NEEDLE,
  replace: `${NEEDLE}${round} + `
});

export const TOOL_CASES: ToolCase[] = [
  { label: 'get_context', args: () => ({}) },
  { label: 'list_all_commands', args: () => ({ query: 'rename file' }) },
  {
    label: 'execute_command',
    args: () => ({ command_id: 'jupyterlab-ai-commands:list-kernels' })
  },
  {
    label: 'answer_dialog',
    async args({ prepare }) {
      await prepare('execute_command', { command_id: 'help:about' });
      return { button: 0 };
    }
  },
  {
    label: 'wait_for_result',
    async args({ notebookPath, prepare }) {
      const code = 'import time; time.sleep(0.1)';
      const { pendingId } = await prepare('run_code', {
        notebookPath,
        code,
        timeout: 0
      });
      await delay(150);
      return { pendingId };
    }
  },
  {
    label: 'open_document',
    args: ({ notebookPath, cellId }) => ({ path: notebookPath, cellId })
  },
  { label: 'list_directory', args: ({ folder }) => ({ path: folder }) },
  {
    label: 'list_directory, search',
    args: ({ folder }) => ({ path: folder, search: NEEDLE })
  },
  { label: 'read_file', args: ({ filePath }) => ({ filePath }) },
  {
    label: 'write_file',
    args: scene => ({ filePath: scene.filePath, ...change(scene) })
  },
  {
    label: 'create_file',
    args: ({ folder, round }) => ({
      fileName: `${folder}-${round}.txt`,
      content: 'A line of text.\n'
    })
  },
  { label: 'read_notebook', args: inNotebook },
  {
    label: 'read_notebook, page',
    args: ({ notebookPath }) => ({ notebookPath, start: 0 })
  },
  {
    label: 'read_notebook, search',
    args: ({ notebookPath }) => ({ notebookPath, search: NEEDLE })
  },
  { label: 'read_cell', args: atCell },
  {
    label: 'add_cell',
    args: ({ notebookPath }) => ({ notebookPath, content: 'extra = 1' })
  },
  {
    label: 'edit_cell',
    args: scene => ({ ...atCell(scene), ...change(scene) })
  },
  {
    label: 'delete_cell',
    async args({ notebookPath, prepare }) {
      const { cells } = await prepare('add_cell', { notebookPath });
      const [{ id: cellId, sourceHash }] = cells;
      return { notebookPath, cellId, sourceHash };
    }
  },
  { label: 'run_cell', args: atCell },
  { label: 'save_notebook', args: inNotebook },
  {
    label: 'run_code',
    args: ({ notebookPath }) => ({ notebookPath, code: '6 * 7' })
  },
  { label: 'interrupt_kernel', args: inNotebook },
  {
    label: 'edit_notebook',
    optional: true,
    args: scene => ({
      notebookPath: scene.notebookPath,
      edits: [{ action: 'edit', cellId: scene.cellId, ...change(scene) }]
    })
  },
  {
    label: 'list_notebooks',
    optional: true,
    args: ({ folder }) => ({ path: folder })
  },
  { label: 'list_kernelspecs', optional: true, args: () => ({}) },
  { label: 'list_variables', optional: true, args: inNotebook },
  {
    label: 'describe_dataframe',
    optional: true,
    async args({ notebookPath, prepare }) {
      await prepare('run_code', { notebookPath, code: DATAFRAME });
      return { notebookPath, name: 'frame' };
    }
  },
  { label: 'run_all', optional: true, once: true, args: inNotebook },
  { label: 'restart_kernel', once: true, args: inNotebook },
  {
    label: 'create_notebook',
    once: true,
    args: ({ folder }) => ({
      name: `${folder}/new`,
      cells: Array(20).fill({ content: 'print("A line of text.")' })
    })
  }
];
