import type { ICommandPalette } from '@jupyterlab/apputils';

import { addAccessCommand } from './accessCommand';
import type { IUi } from './context';
import { COMMANDS, PANEL_ID } from './context';
import type { Presence } from './presence';

export function addCommands(
  ui: IUi,
  presence: Presence,
  palette: ICommandPalette | null
): void {
  const { activity, app, state, tracker, trans } = ui;
  const { commands } = app;
  const category = trans.__('Agent');

  commands.addCommand(COMMANDS.showTools, {
    label: trans.__('Show WebMCP Tools'),
    execute: async () => (await import('./status/toolList')).showToolList(ui)
  });
  commands.addCommand(COMMANDS.showPanel, {
    label: trans.__('Show Agent Panel'),
    execute: () => app.shell.activateById(PANEL_ID)
  });
  commands.addCommand(COMMANDS.pause, {
    label: trans.__('Pause Agents'),
    isToggled: () => state.paused,
    execute: () => void (state.paused = !state.paused)
  });
  commands.addCommand(COMMANDS.showChange, {
    label: trans.__("Show Agent's Change to Cell"),
    isEnabled: () => !!presence.activeMark?.edit,
    execute: async () => {
      const mark = presence.activeMark;
      const { showMark } = await import('./changes/markDialog');
      return mark && showMark(ui, mark);
    }
  });
  commands.addCommand(COMMANDS.undoAll, {
    label: trans.__("Undo Agents' Changes to Notebook…"),
    isEnabled: () =>
      activity.undoable(tracker.currentWidget?.context.path).length > 0,
    execute: async () => {
      const path = tracker.currentWidget?.context.path;
      return path && (await import('./changes/undo')).undoAll(ui, path);
    }
  });
  for (const command of Object.values(COMMANDS)) {
    if (command !== COMMANDS.setAccess) {
      palette?.addItem({ command, category });
    }
  }
  addAccessCommand(ui, presence, palette);
}
