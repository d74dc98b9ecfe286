import { Notification } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import React from 'react';

import { hasCode, messageOf } from '../../../../engine/core/errors';
import { tabId } from '../../tabs/tabId';
import type { IUi } from '../context';
import { Action } from '../controls';

interface IProps {
  ui: IUi;
  path: string;
  cellId?: string;
  /** Show the folders too. */
  whole?: boolean;
}

/** A document's name, which jumps to it, and to the cell if there is one. */
export function PathLink(props: IProps): JSX.Element {
  const { ui, path, cellId, whole } = props;
  const { trans } = ui;
  const fail = (error: unknown): string =>
    tell(
      hasCode(error, 'NOT_FOUND')
        ? trans.__('%1 does not exist.', path)
        : messageOf(error)
    );
  return (
    <Action
      className="jp-WebMCP-link"
      title={
        cellId
          ? trans.__('Go to the cell in %1', path)
          : trans.__('Open %1', path)
      }
      run={() => jump(props).catch(fail)}
    >
      {whole ? path : PathExt.basename(path)}
    </Action>
  );
}

async function jump({ ui, path, cellId }: IProps): Promise<void> {
  const outcome = await ui.engine.owner.show(tabId, path, cellId);
  if (outcome === 'otherWindow') {
    tell(ui.trans.__('%1 is open in another browser tab.', path));
  } else if (outcome === 'noSuchCell') {
    tell(ui.trans.__('That cell is not in %1.', path));
  }
}

function tell(message: string): string {
  return Notification.info(message, { autoClose: 5000 });
}
