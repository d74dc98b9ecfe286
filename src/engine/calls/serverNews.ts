import { within } from '../core/async';
import type { Fields } from '../core/errors';
import { disconnectError } from '../kernels/disconnectReasons';
import type { IStorage } from '../ports/storage';

const PROBE_MS = 1000;
const DOWN = disconnectError('unreachable').message;
const BACK =
  'The connection to the Jupyter server was lost during the run, and is back now. The kernel may still be running the code, or may be a new one: check with get_context before you run it again.';

/** A result can be collected long after it said that the server is down. */
export async function withServerNews(
  result: Fields,
  storage: IStorage
): Promise<Fields> {
  const { error } = result;
  if (typeof error !== 'string' || !error.includes(DOWN)) {
    return result;
  }
  const asking = storage.get('', { content: false }).catch(() => undefined);
  const isBack = await within(asking, PROBE_MS);
  return isBack ? { ...result, error: error.replace(DOWN, BACK) } : result;
}
