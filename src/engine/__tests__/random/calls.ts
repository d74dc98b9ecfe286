import type { Result } from '../support/world';

/** One call of an agent, from its sending to its final result. */
export interface ICall {
  agent: string;
  tool: string;
  args: Result;
  path: string;
  /** The tags of the new lines that it writes. */
  writes: string[];
  /** The cell that it deletes. */
  deletes?: string;
  /** The lines that its agent had been shown, or had written, when it was sent. */
  shown: ReadonlySet<string>;
  sentAt: number;
  /** When it was last known to be under way. */
  pendingAt: number;
  pendingId?: string;
  /** Its new lines have appeared in the document. */
  applied?: boolean;
  result?: Result;
  endedAt?: number;
}

/** One answer to a request: of the call itself, or of `wait_for_result`. */
export interface IAnswer {
  call: ICall;
  result: Result;
  /** The agent that got it, unless that had stopped listening. */
  heardBy?: string;
  /** The earliest time at which it may have been made. */
  madeAt: number;
}

export function runsCode({ tool }: ICall): boolean {
  return ['run_cell', 'run_code'].includes(tool);
}

export function nameOf({ agent, tool, sentAt }: ICall): string {
  return `${agent}'s ${tool} at ${sentAt}`;
}
