import { Dialog } from '@jupyterlab/apputils';

/**
 * Runs a JupyterLab operation that reports its failure in a dialog as well as
 * by rejecting. The agent gets the failure, so the user is spared the dialog.
 */
export async function withoutErrorDialog<T>(
  operation: () => Promise<T>
): Promise<T> {
  let latest: Dialog<unknown> | undefined;
  let shownAt = 0;
  const note = (_: unknown, dialog: Dialog<unknown>): void => {
    latest = dialog;
    shownAt = performance.now();
  };
  Dialog.tracker.widgetAdded.connect(note);
  try {
    return await operation();
  } catch (error) {
    // An older dialog is about something else.
    if (performance.now() - shownAt < 250) {
      latest?.reject();
    }
    throw error;
  } finally {
    Dialog.tracker.widgetAdded.disconnect(note);
  }
}
