import type { ILogEntry } from '../activity/activityState';
import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import type { IPolicy } from '../guardrails/policy';
import type { IImages, IWindow } from './window';

/** What reached the agent of a call's final result. */
export interface IDelivered {
  /** Every `sourceHash` in it. */
  hashes: ReadonlySet<string>;
  /** Nothing was cut to fit the size limit. */
  isWhole: boolean;
}

/** A call in flight, as the code that does its work sees it. */
export interface ICall {
  readonly id: string;
  readonly agent: string;
  readonly agentId: string;
  /** Only its agent's name is the same after a reload. */
  readonly isAnonymous: boolean;
  /** The settings in force now, which may change while the call waits. */
  readonly policy: IPolicy;
  /** The bytes that a result's bulk may take. */
  readonly budget: number;
  /** The longest that its caller can wait for a result, in seconds. */
  readonly longestWait: number;
  /** Its figures reach the agent as images. */
  readonly takesImages: boolean;
  /** The page that it came through. */
  readonly window?: IWindow;
  readonly pageUrl?: string;
  readonly paused: boolean;
  /** Gives the fields of each pending result, `message` among them. */
  progress?: () => Fields | Promise<Fields>;
  /** Draws its figures, where the client takes them. */
  images?: () => Promise<IImages | undefined>;
  /** Whether the same call, made now, would run the same text. */
  isCurrent?: () => Promise<boolean>;
  /** Returns pending at once, because only the user can move the call on. */
  awaitUser(): void;
  /** Throws `BLOCKED` if the settings have changed so as to forbid the call. */
  assertStillAllowed(): void;
  whenUnpaused(): Promise<void>;
  /** Adds to its row in the Agent panel. */
  log(fields: Pick<ILogEntry, 'path' | 'cellId'>): void;
  /** `listener` is called if the final result reaches the agent that made the call. */
  onDelivery(listener: (delivered: IDelivered) => void): void;
}

/** The page that a call came through, for `what` that needs one. */
export function windowOf(call: ICall, what: string): IWindow {
  if (!call.window) {
    throw new ToolError(
      'SERVER_ERROR',
      `${what} needs a Jupyter page, and none is open or responding. ${askForPage(call)}`,
      { needsPage: true }
    );
  }
  return call.window;
}

export function askForPage({ pageUrl = 'Jupyter' }: ICall): string {
  return `Ask the user to open ${pageUrl} in a browser.`;
}
