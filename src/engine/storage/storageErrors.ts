import { messageOf, ToolError } from '../core/errors';
import { excerpt } from '../core/text';

/** The HTTP status of a failed request to Jupyter, if there was an answer. */
function statusOf(error: unknown): number | undefined {
  return (error as { response?: { status: number } } | undefined)?.response
    ?.status;
}

/** The error for a request that failed for want of a server or a login. */
export function serverError(error: unknown): ToolError | undefined {
  const status = statusOf(error);
  const message = excerpt(messageOf(error), 300);
  if (status === 401 || (status === 403 && !/permission/i.test(message))) {
    return new ToolError(
      'SERVER_ERROR',
      `The Jupyter server refused the request (${message}): the login has expired, or lacks the right. Ask the user to sign in again.`
    );
  }
  // A hub answers for a stopped server with one of these.
  if (
    error instanceof TypeError ||
    [424, 502, 503, 504].includes(status ?? 0)
  ) {
    return new ToolError(
      'SERVER_ERROR',
      `The Jupyter server cannot be reached (${message}). Try again once it, or the network, is back.`
    );
  }
  return undefined;
}

export function storageError(
  error: unknown,
  path: string,
  action: 'read' | 'write'
): ToolError {
  if (error instanceof ToolError) {
    return error;
  }
  const status = statusOf(error);
  const message = excerpt(messageOf(error), 300);
  const unreachable = serverError(error);
  if (unreachable) {
    // With no answer, or only a proxy's, the server may have had the request.
    if (action === 'write' && ![401, 403, 424].includes(status ?? 0)) {
      unreachable.message +=
        ' The write may have been stored, so read it first.';
    }
    return unreachable;
  }
  if (
    error instanceof Error &&
    /^Modal(Cancel|Duplicate)Error$/.test(error.name)
  ) {
    return new ToolError(
      'CONFLICT',
      `"${path}" has changed in storage, and was not overwritten. Ask the user which version to keep.`
    );
  }
  // JupyterLite's drive throws plain errors.
  if (status === 404 || (!status && /not (find|found)/i.test(message))) {
    return new ToolError('NOT_FOUND', `"${path}" does not exist.`);
  }
  // When a new file's write fails, Jupyter reports only its failed clean-up.
  if (/No such file.*\.~.* -> /.test(messageOf(error))) {
    return new ToolError(
      'SERVER_ERROR',
      `Could not write "${path}": the write failed part way, as on a full disk. Tell the user.`
    );
  }
  const failure = `Could not ${action} "${excerpt(path, 200)}": ${message}`;
  if (/permission denied|read-only/i.test(message)) {
    const code = action === 'read' ? 'UNREADABLE' : 'READ_ONLY';
    return new ToolError(code, `${failure}. Ask the user to allow it.`);
  }
  if (
    status === 400 ||
    error instanceof SyntaxError ||
    /too long/.test(message)
  ) {
    const code = action === 'read' ? 'UNREADABLE' : 'INVALID_ARGUMENT';
    return new ToolError(code, failure);
  }
  return new ToolError(
    status === 413 ? 'TOO_LARGE' : 'SERVER_ERROR',
    `${failure}. Tell the user if it happens again.`
  );
}
