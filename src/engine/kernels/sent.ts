import type * as nbformat from '@jupyterlab/nbformat';

import type { Fields } from '../core/errors';

export type Outcome =
  | { status: 'ok' | 'aborted'; payloads?: Fields[] }
  | { status: 'error'; errorName: string; errorValue: string };

/** Code that has been sent to a kernel. */
export interface ISent {
  /** Rejects if nobody is listening for the answer any more. */
  outcome: Promise<Outcome>;
  outputs(): nbformat.IOutput[];
  messageId?: string;
  executionCount?: number | null;
  /** Stops waiting for an answer that will never come. */
  cancel(): void;
  /** Called once, if the kernel never began it. */
  skipped?(): void;
}
