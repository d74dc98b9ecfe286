import type { Commands } from '../commands/commands';
import type { Opener } from '../commands/opener';
import type { Fields } from '../core/errors';
import type { TextFiles } from '../documents/textFiles';
import type { KernelControl } from '../kernels/kernelControl';
import type { Kernels } from '../kernels/kernels';
import type { NotebookEditor } from '../notebooks/notebookEditor';
import type { Notebooks } from '../notebooks/notebooks';
import type { Saves } from '../notebooks/saves';
import type { ICall } from '../ports/call';
import type { ICommandInfo } from '../ports/window';
import type { IPolicy } from '../guardrails/policy';
import type { Context } from '../results/context';
import type { Reader } from '../results/reader';
import type { CellRunner } from '../runs/cellRunner';
import type { CodeRunner } from '../runs/codeRunner';
import type { Folders } from '../storage/folders';

export type IListedCommand = ICommandInfo & { schema?: object };

/**
 * The parts of the engine from which a handler takes those that it uses. These are
 * types alone, so that a page can list the tools without loading the engine.
 */
export interface IServices {
  cellRunner: CellRunner;
  codeRunner: CodeRunner;
  commands: Commands;
  context: Context;
  dialogs: {
    describe(call: ICall): Promise<Fields[]>;
    answer(
      call: ICall,
      button: string | number,
      dialogId?: string
    ): Promise<string | undefined>;
  };
  /** Where the engine runs. */
  engine: 'keeper' | 'page';
  editor: NotebookEditor;
  folders: Folders;
  kernelControl: KernelControl;
  kernels: Kernels;
  notebooks: Notebooks;
  opener: Opener;
  ownCommands: (policy: IPolicy) => IListedCommand[];
  pending: { describe(): Fields[] };
  reader: Reader;
  saves: Saves;
  textFiles: TextFiles;
}
