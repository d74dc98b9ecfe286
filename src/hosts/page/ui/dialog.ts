import { Dialog } from '@jupyterlab/apputils';

import { OWNER_DIALOG_CLASS } from '../dialogs/dialogView';

/** Shows a dialog that no agent can read or answer. */
export async function showOwnerDialog(
  options: Partial<Dialog.IOptions<unknown>>
): Promise<Dialog.IButton> {
  const dialog = new Dialog(options);
  dialog.addClass(OWNER_DIALOG_CLASS);
  return (await dialog.launch()).button;
}
