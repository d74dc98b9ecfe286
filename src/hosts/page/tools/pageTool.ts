import type { Fields } from '../../../engine/core/errors';
import type { ISettingTool } from '../../../engine/tools/settingTools';
import type { IWebMCPRegistry } from '../../../tokens';

/** A tool that this page lists. A built-in one has neither method, as the engine knows it. */
export interface IPageTool extends ISettingTool {
  /** Another extension's own code. */
  run?: (args: Fields, call: IWebMCPRegistry.ICall) => Promise<Fields>;
}
