import type * as nbformat from '@jupyterlab/nbformat';

import type { Fields } from './core/errors';
import type { IPolicy } from './guardrails/policy';
import type { ILogEntry } from './activity/activity';

/** One output that a client may want as an image. */
export interface IFigure {
  cellId?: string;
  data: nbformat.IMimeBundle;
  node?: HTMLElement;
}

/** A call in flight, as the code that does its work sees it. */
export interface ICall {
  readonly agent: string;
  readonly entry: ILogEntry;
  /** The settings in force now, which may change while the call waits. */
  readonly policy: IPolicy;
  /** The bytes that a result's bulk may take. */
  readonly budget: number;
  /** The longest that its caller can wait for a result, in seconds. */
  readonly longestWait: number;
  /** Its figures reach the agent as images. */
  readonly takesImages: boolean;
  /** Gives the fields of each pending result, `message` among them. */
  progress?: () => Fields | Promise<Fields>;
  /** Gives the outputs to send as images, where the client takes them. */
  figures?: () => IFigure[];
  /** Returns pending at once, because only the user can move the call on. */
  awaitUser(): void;
}
