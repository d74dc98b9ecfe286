import type { ICommandPalette } from '@jupyterlab/apputils';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { MenuSvg } from '@jupyterlab/ui-components';
import type { ReadonlyPartialJSONObject } from '@lumino/coreutils';

import type { Access } from '../../../engine/guardrails/access';
import { ACCESS_LEVELS } from '../../../engine/guardrails/access';
import type { Holder, Scope } from './access';
import { commonLevel, holdersIn, levelNames, setLevel } from './access';
import type { IUi } from './context';
import { COMMANDS } from './context';
import type { Presence } from './presence';

/** After the entries for cells, and before Undo Cell Operation. */
const MENU_RANK = 15;

/** The command that sets a level, with its entries in the palette and the context menu. */
export function addAccessCommand(
  ui: IUi,
  presence: Presence,
  palette: ICommandPalette | null
): void {
  const { trans } = ui;
  const { commands, contextMenu } = ui.app;
  const command = COMMANDS.setAccess;
  const levels = levelNames(trans);
  const scopes: Record<Scope, string> = {
    cell: trans.__('Agent Access to Cell'),
    notebook: trans.__('Agent Access to Notebook')
  };
  commands.addCommand(command, {
    label: ({ scope, level, from }) =>
      from === 'palette'
        ? trans.__('%1: %2', scopes[scope as Scope], levels[level as Access])
        : (levels[level as Access] ?? ''),
    isEnabled: args => !!targetOf(ui, args),
    isToggled: args =>
      commonLevel(targetOf(ui, args)?.holders ?? []) === args.level,
    execute: args => {
      const target = targetOf(ui, args);
      presence.start();
      return (
        target &&
        setLevel(ui, target.panel, target.holders, args.level as Access)
      );
    }
  });

  const category = trans.__('Agent');
  const selector = '.jp-Notebook';
  for (const [scope, label] of Object.entries(scopes)) {
    const submenu = new MenuSvg({ commands });
    submenu.title.label = label;
    for (const level of ACCESS_LEVELS) {
      submenu.addItem({ command, args: { scope, level, from: 'menu' } });
      palette?.addItem({
        command,
        args: { scope, level, from: 'palette' },
        category
      });
    }
    contextMenu.addItem({
      type: 'submenu',
      submenu,
      selector: scope === 'cell' ? `${selector} .jp-Cell` : selector,
      rank: MENU_RANK
    });
  }
  for (const rank of [MENU_RANK - 1, MENU_RANK + 1]) {
    contextMenu.addItem({ type: 'separator', selector, rank });
  }
}

/** A right click in an editor activates neither its cell nor its notebook. */
function targetOf(
  { app, tracker }: IUi,
  { scope, from }: ReadonlyPartialJSONObject
): { panel: NotebookPanel; holders: Holder[] } | undefined {
  const clicked =
    from === 'menu'
      ? app.contextMenuHitTest(node => node.matches('.jp-Cell, .jp-Notebook'))
      : undefined;
  const panel = clicked
    ? tracker.find(({ node }) => node.contains(clicked))
    : tracker.currentWidget;
  return panel?.context.isReady
    ? { panel, holders: holdersIn(panel, scope as Scope, clicked) }
    : undefined;
}
