import type { Fields } from '../core/errors';
import { messageOf, ToolError } from '../core/errors';

export function failure(error: unknown): Fields {
  if (error instanceof ToolError) {
    const { code, message, fields } = error;
    return { success: false, isError: true, code, error: message, ...fields };
  }
  if (error instanceof Error && error.name === 'ChunkLoadError') {
    return failure(
      new ToolError(
        'SERVER_ERROR',
        'Part of this extension could not be fetched: the server cannot be reached, or the extension was upgraded and the page needs a reload.'
      )
    );
  }
  console.error(error);
  return failure(
    new ToolError(
      'INTERNAL_ERROR',
      `${messageOf(error)}. This is a fault in the extension; read the document to see what state it is in.`
    )
  );
}

/** `success`, `pending`, or the error code. */
export function outcomeOf(result: Fields): string {
  return (
    result.success ? 'success' : (result.code ?? result.status)
  ) as string;
}
