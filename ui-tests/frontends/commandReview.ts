import {
  isOwnersCommand,
  saferToolFor
} from '../../src/engine/guardrails/commandLists';
import type { App } from '../support';
import { REVIEWED_COMMANDS } from './reviewedCommands';

/** This extension's tools, and each kernel's "About" dialog and help links. */
const MADE_AT_RUN_TIME = /^(jupyter-webmcp:.+|help-menu-.+:.+)$/;

/**
 * The page's commands that are neither always refused nor reviewed. A glob of
 * `toolsActedBy` does not count, as a new command may do more than its name says.
 */
export async function unclassifiedCommands({ page }: App): Promise<string[]> {
  const ids: string[] = await page.evaluate(async () => {
    await window.jupyterapp.allPluginsActivated;
    return window.jupyterapp.commands.listCommands();
  });
  return ids.filter(
    id =>
      !isOwnersCommand(id) &&
      saferToolFor(id).length === 0 &&
      !MADE_AT_RUN_TIME.test(id) &&
      !REVIEWED_COMMANDS.has(id)
  );
}
