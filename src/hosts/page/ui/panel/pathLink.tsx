import { Notification } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import React from 'react';

import { hasCode, messageOf } from '../../../../engine/core/errors';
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
  const { claims, notebooks, open, opener, storage } = ui.page;
  if (await claims.holderOf(path)) {
    tell(ui.trans.__('%1 is open in another browser tab.', path));
    return;
  }
  let cellIndex: number | undefined;
  if (cellId) {
    const { cells, ids } = await notebooks.readAsOwner(path);
    const id = ids.resolve(cellId);
    cellIndex = cells.findIndex(cell => cell.id === id);
  } else if (open.at(path).length === 0) {
    await storage.statDocument(path);
  }
  if (cellIndex === -1) {
    tell(ui.trans.__('That cell is not in %1.', path));
  }
  await opener.open({ path, cellIndex, kernel: 'start', byUser: true });
}

function tell(message: string): string {
  return Notification.info(message, { autoClose: 5000 });
}
