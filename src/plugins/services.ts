import { Token } from '@lumino/coreutils';

import type { Activity } from '../engine/activity/activity';
import type { UserInput } from '../hosts/page/userInput';
import type { Dispatcher } from '../engine/calls/dispatcher';
import type { ToolRegistry } from '../hosts/page/tools/registry';
import type { IPolicy } from '../engine/guardrails/policy';
import type { IPage } from '../engine/tools/services';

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
