import { messageOf, ToolError } from '../core/errors';

/** The ways in which a run can lose its kernel. */
const REASONS = {
  restarted: [
    'KERNEL_RESTARTED',
    'The kernel was restarted during the run, and its variables are gone. Run the cells that this code needs again.'
  ],
  died: [
    'KERNEL_RESTARTED',
    'The kernel died during the run (it was killed, crashed or ran out of memory) and is being restarted. Its variables are gone.'
  ],
  shutDown: [
    'KERNEL_UNAVAILABLE',
    'The kernel was shut down or replaced, or failed to start. Its variables are gone; the next run starts a new one.'
  ],
  closed: [
    'ABORTED',
    "The user closed the notebook during the run, so the running cell's output is not kept. The kernel may still be running it; interrupt_kernel stops it."
  ],
  ended: [
    'KERNEL_UNAVAILABLE',
    'The connection to the kernel has just ended: its notebook was closed, or the kernel was shut down or replaced. Repeat the call.'
  ],
  unreachable: [
    'SERVER_ERROR',
    'The connection to the Jupyter server is down. The kernel may still be running the code: once the server is back, check before you run it again.'
  ],
  dropped: [
    'SERVER_ERROR',
    "The page's connection to the kernel dropped during the run. The kernel may still be running the code, so check before you run it again."
  ],
  unheard: [
    'SERVER_ERROR',
    'The page that was to send the code went just then, and it is not known whether the code ran or will run. It was not sent again: check with run_code before you repeat it.'
  ],
  unanswered: [
    'ABORTED',
    "The kernel is idle but its answer never arrived: the connection dropped, or the kernel restarted. Check the kernel's state before you run the code again."
  ]
} as const;

export type DisconnectReason = keyof typeof REASONS;

/** In these the connection is at fault, and the kernel may be well. */
const CUT_OFF = [
  'closed',
  'ended',
  'unreachable',
  'dropped',
  'unanswered'
] as const;

/** Also for an error that has come from a window as JSON. */
export function isCutOff(error: unknown): boolean {
  return CUT_OFF.some(reason => REASONS[reason][1] === messageOf(error));
}

export function isUnanswered(error: unknown): boolean {
  return messageOf(error) === REASONS.unanswered[1];
}

export function disconnectError(reason: DisconnectReason): ToolError {
  const [code, message] = REASONS[reason];
  return new ToolError(code, message);
}
