import { Notification } from '@jupyterlab/apputils';

import type { OpenDocument } from '../../documents/openDocument';
import type { IUi } from '../context';

const SHOWN_MS = 15_000;

/** Tells the user when an open text file takes in a change from outside. A notebook has its band for that. */
export function tellOfOutsideText({ open, trans }: IUi): void {
  const watch = (document: OpenDocument): void => {
    let notification = '';
    document.followedText.connect((_, { before, after }) => {
      const undo = async (): Promise<void> => {
        const { mergeText } = await import('../../../../engine/core/mergeText');
        const now = document.context.model.toString();
        const text = mergeText(after, now, before);
        if (text === undefined) {
          Notification.warning(
            trans.__('The change stays, as you have edited its lines since.')
          );
        } else {
          document.setText(text);
        }
      };
      if (notification) {
        Notification.dismiss(notification);
      }
      notification = Notification.info(
        trans.__('Another program changed %1.', document.context.path),
        {
          autoClose: SHOWN_MS,
          actions: [{ label: trans.__('Undo'), callback: () => void undo() }]
        }
      );
    });
    document.context.disposed.connect(
      () => notification && Notification.dismiss(notification)
    );
  };
  open.all.forEach(watch);
  open.added.connect((_, document) => watch(document));
}
