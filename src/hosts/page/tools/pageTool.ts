import type { Fields } from '../../../engine/core/errors';
import type { WindowCall } from '../../../engine/ports/window';
import type { ListedTool } from '../../../engine/tools/listing';
import type { IWebMCPRegistry } from '../../../tokens';

/** A tool that this page lists. A built-in one has neither method, as the engine knows it. */
export interface IPageTool extends ListedTool {
  /** Checks the input, and says what the engine is to do. */
  prepare?: (input: unknown) => WindowCall;
  /** Another extension's own code. */
  run?: (args: Fields, call: IWebMCPRegistry.ICall) => Promise<Fields>;
}
