import type { DocumentRegistry } from '@jupyterlab/docregistry';
import type { Contents } from '@jupyterlab/services';
import { PromiseDelegate } from '@lumino/coreutils';

import { delay, within } from '../../../engine/core/async';
import { ToolError } from '../../../engine/core/errors';

const ATTEMPTS = 5;
const ANSWER_MS = 30_000;
const STATE_MS = 300;

/**
 * Has the room of a collaborative document write its file.
 *
 * The room answers "success" when the write failed, and nothing at all is sent
 * while the socket is down. Only the shared `dirty` flag tells the truth.
 */
export async function saveShared(
  context: DocumentRegistry.Context,
  contents: Contents.IManager
): Promise<void> {
  const { model, path } = context;
  const isNotebook = 'cells' in model;
  const clean = new PromiseDelegate<true>();
  const check = (): void => void (model.dirty || clean.resolve(true));
  model.stateChanged.connect(check);
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const saving = contents.save(path, {
        type: isNotebook ? 'notebook' : 'file',
        format: isNotebook ? 'json' : 'text',
        contentProviderId: 'rtc'
      });
      // It is refused while the room's own save is under way.
      await within(
        saving.catch(() => delay(STATE_MS)),
        ANSWER_MS
      );
      check();
      if (await within(clean.promise, STATE_MS)) {
        return;
      }
    }
  } finally {
    model.stateChanged.disconnect(check);
  }
  throw new ToolError(
    'SERVER_ERROR',
    `The shared copy of "${path}" was not written to storage: the connection is down, or the server cannot write the file.`
  );
}
