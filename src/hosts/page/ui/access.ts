import { Notification } from '@jupyterlab/apputils';
import type { ICellModel } from '@jupyterlab/cells';
import type { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';
import type { TranslationBundle } from '@jupyterlab/translation';

import { messageOf } from '../../../engine/core/errors';
import type { Access } from '../../../engine/guardrails/access';
import { ACCESS_KEY, accessIn } from '../../../engine/guardrails/access';
import type { IUi } from './context';

/** `cell` stands for the selected cells. */
export type Scope = 'cell' | 'notebook';

export type Holder = ICellModel | INotebookModel;

export function levelOf(holder: Holder): Access {
  return accessIn(holder.getMetadata(ACCESS_KEY));
}

export function levelNames(trans: TranslationBundle): Record<Access, string> {
  return {
    write: trans.__('Edit and Run'),
    read: trans.__('Read-Only'),
    none: trans.__('Hidden')
  };
}

/** `clicked` is the element under a context menu, whose cell need not be selected. */
export function holdersIn(
  { content, context }: NotebookPanel,
  scope: Scope,
  clicked?: Element
): Holder[] {
  if (scope === 'notebook') {
    return [context.model];
  }
  const cell = clicked && content.widgets.find(({ node }) => node === clicked);
  const cells =
    cell && !content.isSelectedOrActive(cell) ? [cell] : content.selectedCells;
  return cells.map(({ model }) => model);
}

/** Their level, unless they differ. */
export function commonLevel(holders: Holder[]): Access | undefined {
  const [level, other] = new Set(holders.map(levelOf));
  return other ? undefined : level;
}

/** Saves too, so that the level still holds once the notebook is closed. */
export async function setLevel(
  { redraw, trans }: IUi,
  { context }: NotebookPanel,
  holders: Holder[],
  access: Access
): Promise<void> {
  for (const holder of holders) {
    if (access === 'write') {
      holder.deleteMetadata(ACCESS_KEY);
    } else {
      holder.setMetadata(ACCESS_KEY, { access });
    }
  }
  redraw();
  try {
    await context.save();
    // Answering Revert to a conflict counts as a save, and replaces the metadata.
    if (
      holders.some(holder => holder.isDisposed || levelOf(holder) !== access)
    ) {
      Notification.warning(
        trans.__(
          'The notebook was reloaded or closed while saving. Check its access levels.'
        ),
        { autoClose: false }
      );
    }
  } catch (error) {
    Notification.warning(
      trans.__(
        'The access level is not saved, so it holds only while the notebook stays open. %1',
        messageOf(error)
      ),
      { autoClose: false }
    );
  }
}
