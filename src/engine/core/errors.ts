export const ERROR_CODES = [
  'INVALID_ARGUMENT',
  'NOT_FOUND',
  'ALREADY_EXISTS',
  'STALE_CELL',
  'STALE_FILE',
  'CONFLICT',
  'READ_ONLY',
  'BLOCKED',
  'DECLINED',
  'EXECUTION_ERROR',
  'KERNEL_UNAVAILABLE',
  'KERNEL_RESTARTED',
  'ABORTED',
  'TOO_LARGE',
  'UNREADABLE',
  'SERVER_ERROR',
  'COMMAND_FAILED',
  'INTERNAL_ERROR'
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** The fields of one flat JSON result. */
export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A failure for the agent. The message names the cause and the next step. */
export class ToolError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly fields: Fields = {}
  ) {
    super(message);
  }
}

export function invalid(message: string): ToolError {
  return new ToolError('INVALID_ARGUMENT', message);
}

export function hasCode(error: unknown, code: ErrorCode): error is ToolError {
  return error instanceof ToolError && error.code === code;
}

/** A `catch` handler that turns the given failures into `undefined`. */
export function ignore(...codes: ErrorCode[]): (error: unknown) => undefined {
  return error => {
    if (!codes.some(code => hasCode(error, code))) {
      throw error;
    }
    return undefined;
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
