import type { ICommandPalette } from '@jupyterlab/apputils';

import type { IUi } from './context';
import { COMMANDS } from './context';

export function addCommands(ui: IUi, palette: ICommandPalette | null): void {
  const { app, trans } = ui;
  app.commands.addCommand(COMMANDS.showTools, {
    label: trans.__('Show WebMCP Tools'),
    execute: async () => (await import('./status/toolList')).showToolList(ui)
  });
  palette?.addItem({
    command: COMMANDS.showTools,
    category: trans.__('Agent')
  });
}
