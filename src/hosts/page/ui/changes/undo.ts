import { Dialog, Notification } from '@jupyterlab/apputils';

import type { ILogEntry } from '../../../../engine/activity/activityState';
import { messageOf } from '../../../../engine/core/errors';
import type { IUi } from '../context';
import { showOwnerDialog } from '../dialog';

const STAYS = { autoClose: false } as const;

/** Takes back what these calls changed, and says so if anything stays. */
export async function undo(
  { engine, trans }: IUi,
  path: string,
  entries: readonly ILogEntry[]
): Promise<void> {
  try {
    const kept = await engine.owner.undo(
      path,
      entries.map(({ id }) => id)
    );
    if (kept.length) {
      Notification.warning(
        trans._n(
          '%1 cell was left as it is, because it has changed since or is running: %2.',
          '%1 cells were left as they are, because they have changed since or are running: %2.',
          kept.length,
          [...new Set(kept)]
            .map(index =>
              index < 0
                ? trans.__('a deleted cell')
                : trans.__('cell %1', index + 1)
            )
            .join(', ')
        ),
        STAYS
      );
    }
  } catch (error) {
    Notification.error(
      trans.__('The undo did not finish. %1', messageOf(error)),
      STAYS
    );
  }
}

export async function undoAll(ui: IUi, path: string): Promise<void> {
  const { activity, trans } = ui;
  // Calls that arrive while the user decides are not what they agreed to undo.
  const entries = activity.undoable(path);
  const state = activity.notebook(path);
  const sentences = [
    trans._n(
      'This takes back what %1 call changed in %2. Your own edits stay.',
      'This takes back what %1 calls changed in %2. Your own edits stay.',
      entries.length,
      path
    ),
    state.outlivedLog
      ? trans.__('Older changes have left the log, and stay too.')
      : ''
  ];
  const { accept } = await showOwnerDialog({
    title: trans.__("Undo the agents' changes?"),
    body: sentences.join(' '),
    buttons: [
      Dialog.cancelButton(),
      Dialog.warnButton({ label: trans.__('Undo All') })
    ]
  });
  if (accept) {
    await undo(ui, path, entries);
  }
}
