import type { Fields } from '../core/errors';

export const DEFAULT_AGENT = 'Agent';

/** Who makes a call, and what their way in can carry. */
export interface ICaller {
  agent: string;
  /** Seconds before a pending result. Both default to `executionTimeout`. */
  defaultWait?: number;
  maxWait?: number;
  images?: boolean;
  /** Aborts when the caller stops listening. The work goes on. */
  signal?: AbortSignal;
  /** The call came from another tab, and so is not sent on. */
  forwarded?: boolean;
}

export interface IReply {
  result: Fields;
  images?: { mimeType: string; data: string }[];
}
