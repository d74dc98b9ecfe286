import type { Fields } from '../core/errors';
import { assertActionAllowed, commandOf } from '../guardrails/actions';
import type { IPolicy } from '../guardrails/policy';
import { executeCommand, listAllCommands } from './commands';
import { getContext } from './context';
import { listDirectory, listNotebooks } from './directories';
import { addCell, deleteCell, editCell, editNotebook } from './editing';
import { createFile, readFile, writeFile } from './files';
import { describeDataframe, listVariables, runCode } from './kernelCode';
import {
  interruptKernel,
  listKernelspecs,
  restartKernel
} from './kernelControl';
import { createNotebook, openDocument, saveNotebook } from './notebookFiles';
import { readCell, readNotebook } from './reading';
import { runAll, runCell } from './running';
import type { ITool } from './tool';
import { answerDialog, waitForResult } from './waiting';

/** Every built-in tool. This module also loads in Node, for docs and the manifest. */
export const TOOLS: readonly ITool[] = [
  getContext,
  listAllCommands,
  executeCommand,
  answerDialog,
  waitForResult,
  openDocument,
  listDirectory,
  readFile,
  writeFile,
  createFile,
  createNotebook,
  readNotebook,
  readCell,
  addCell,
  editCell,
  deleteCell,
  runCell,
  saveNotebook,
  runCode,
  interruptKernel,
  restartKernel,
  editNotebook,
  runAll,
  listNotebooks,
  listKernelspecs,
  listVariables,
  describeDataframe
];

export function toolOfCommand(id: string): ITool | undefined {
  return TOOLS.find(({ name }) => commandOf(name) === id);
}

/** Throws `BLOCKED` if the settings forbid a tool, or another whose job this call does. */
export function assertToolAllowed(
  policy: IPolicy,
  tool: ITool,
  args: Fields
): void {
  const others = tool.alsoDoes?.(args) ?? [];
  for (const each of [tool, ...TOOLS.filter(t => others.includes(t.name))]) {
    assertActionAllowed(policy, each);
  }
}
