import { messageOf, ToolError } from '../core/errors';
import { excerpt } from '../core/text';
import { serverError } from '../storage/storageErrors';

/** The error for a request that was to leave the kernel `verb`. */
export function kernelError(error: unknown, verb: string): ToolError {
  if (error instanceof ToolError) {
    return error;
  }
  return (
    serverError(error) ??
    new ToolError(
      'KERNEL_UNAVAILABLE',
      `The kernel could not be ${verb}: ${excerpt(messageOf(error), 300)}. get_context lists the kernels and kernel specs.`
    )
  );
}

/** A `catch` handler that throws `kernelError`. */
export function couldNotBe(verb: string): (error: unknown) => never {
  return error => {
    throw kernelError(error, verb);
  };
}
