export function delay(milliseconds: number): Promise<void> {
  return new Promise(resolve => setTimeout(resolve, milliseconds));
}

/** The promise's value, or `undefined` when the time runs out first. */
export function within<T>(
  promise: Promise<T>,
  milliseconds: number
): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, milliseconds, undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** The promise's value; rejects with the signal's reason if that comes first. */
export function unlessAborted<T>(
  promise: Promise<T>,
  signal: AbortSignal
): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) {
      abort();
    }
    signal.addEventListener('abort', abort, { once: true });
    promise
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Runs the jobs of each key one after another, in arrival order. */
export class KeyedQueue<Key = string> {
  run<T>(key: Key, job: () => Promise<T>): Promise<T> {
    const result = (this._tails.get(key) ?? Promise.resolve()).then(job);
    const release = (): void => {
      if (this._tails.get(key) === tail) {
        this._tails.delete(key);
      }
    };
    const tail = result.then(release, release);
    this._tails.set(key, tail);
    return result;
  }

  private _tails = new Map<Key, Promise<void>>();
}
