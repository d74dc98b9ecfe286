import { Token } from '@lumino/coreutils';

import type { Activity } from '../activity/activity';
import type { UserInput } from '../activity/userInput';
import type { Dispatcher } from '../calls/dispatcher';
import type { ToolRegistry } from '../calls/registry';
import type { IPolicy } from '../guardrails/policy';
import type { IPage } from '../tools/page';

/** What the main plugin shares with this extension's other plugins. */
export interface IWebMCPServices {
  activity: Activity;
  dispatcher: Dispatcher;
  page: IPage;
  /** The settings in force. `activity.changed` tells of a change. */
  policy: () => IPolicy;
  registry: ToolRegistry;
  userInput: UserInput;
}

export const IWebMCPServices = new Token<IWebMCPServices>(
  'jupyter-webmcp:IWebMCPServices'
);
