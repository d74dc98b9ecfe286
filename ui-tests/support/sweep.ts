import type { App, Result } from './app';

/** Asks `execute_command` for every command that the page has, with each of `argsList`. */
export function sweepCommands(
  app: App,
  argsList: object[]
): Promise<Record<string, Result[]>> {
  return app.page.evaluate(async argsList => {
    const context = (document as any).modelContext;
    const tool = (await context.getTools()).find(
      (each: Result) => each.name === 'execute_command'
    );
    const results: Record<string, Result[]> = {};
    for (const command_id of window.jupyterapp.commands.listCommands()) {
      results[command_id] = [];
      for (const args of argsList) {
        results[command_id].push(
          JSON.parse(await context.executeTool(tool, { command_id, args }))
        );
      }
    }
    return results;
  }, argsList);
}
