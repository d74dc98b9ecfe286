import { Dialog } from '@jupyterlab/apputils';
import React from 'react';

import type { IMark } from '../../../../engine/activity/activityState';
import type { IUi } from '../context';
import { showOwnerDialog } from '../dialog';
import { Changes } from './changeView';

export function describeMark(
  { trans }: IUi,
  { agent, edit, ran }: IMark
): string {
  if (!edit) {
    return trans.__('Run by %1', agent);
  }
  if (edit.before) {
    return ran
      ? trans.__('Edited and run by %1', agent)
      : trans.__('Edited by %1', agent);
  }
  return ran
    ? trans.__('Added and run by %1', agent)
    : trans.__('Added by %1', agent);
}

export async function showMark(ui: IUi, mark: IMark): Promise<void> {
  await showOwnerDialog({
    title: describeMark(ui, mark),
    body: (
      <div className="jp-WebMCP-markDiff" tabIndex={0}>
        <Changes changes={mark.edit ? [mark.edit] : []} trans={ui.trans} />
      </div>
    ),
    buttons: [Dialog.okButton({ label: ui.trans.__('Close') })]
  });
}
