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

/** A `ToolError` as JSON, on its way between a window and the engine. */
export interface IFailure {
  code: ErrorCode;
  message: string;
  fields?: Fields;
}

export function toFailure(error: unknown): IFailure {
  const { code, message, fields } = asToolError(error);
  return { code, message, fields };
}

export function fromFailure({ code, message, fields }: IFailure): ToolError {
  return new ToolError(code, message, fields);
}

export function asToolError(error: unknown): ToolError {
  if (error instanceof ToolError) {
    return error;
  }
  if (error instanceof Error && error.name === 'ChunkLoadError') {
    return new ToolError(
      'SERVER_ERROR',
      'Part of this extension could not be fetched: the server cannot be reached, or the extension was upgraded and the page needs a reload.'
    );
  }
  console.error(error);
  return new ToolError(
    'INTERNAL_ERROR',
    `${messageOf(error)}. This is a fault in the extension; read the document to see what state it is in.`
  );
}

/** The result of a call that failed. */
export function failedResult(error: unknown): Fields {
  const { code, message, fields } = asToolError(error);
  return { success: false, isError: true, code, error: message, ...fields };
}
