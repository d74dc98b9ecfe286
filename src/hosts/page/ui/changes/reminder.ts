import { Notification } from '@jupyterlab/apputils';

import type { IUi } from '../context';
import { COMMANDS } from '../context';
import { batched } from '../redraw';

/** Long enough for a proposal to be drawn at its cell. */
const SETTLE_MS = 700;

/** Shows a notification when proposals arrive and none of them is on the screen. */
export function remindOfProposals(ui: IUi): void {
  const { activity, app, changed, trans } = ui;
  let notification: string | undefined;
  let lastId = 0;
  const dismiss = (): void => {
    if (notification) {
      Notification.dismiss(notification);
      notification = undefined;
    }
  };
  const check = (): void => {
    const newest = activity.proposals.at(-1);
    const views = document.querySelectorAll('.jp-WebMCP-proposal');
    if (!newest || [...views].some(isOnScreen)) {
      dismiss();
    } else if (newest.id > lastId) {
      dismiss();
      const callback = (): void =>
        void app.commands.execute(COMMANDS.showPanel);
      notification = Notification.info(
        newest.kind === 'conflict'
          ? trans.__(
              '%1 has changed on disk in lines that you have edited.',
              newest.path
            )
          : trans.__('%1 proposes a change to %2.', newest.agent, newest.path),
        { autoClose: false, actions: [{ label: trans.__('Review'), callback }] }
      );
    }
    lastId = Math.max(lastId, newest?.id ?? 0);
  };
  const checkSoon = batched(check, SETTLE_MS);
  const follow = (): void => {
    if (activity.proposals.length) {
      checkSoon();
    } else {
      dismiss();
    }
  };
  changed.connect(follow);
  follow();
}

function isOnScreen(node: Element): boolean {
  const { left, top } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(left + 8, top + 8));
}
