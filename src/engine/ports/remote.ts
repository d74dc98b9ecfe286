/** One call of a method, such as `documents.readText`, as JSON. */
export interface IMethodCall {
  path: string[];
  /** By position. In a list, JSON would turn an `undefined` into `null`. */
  args: Record<number, unknown>;
}

/** A stand-in for an asynchronous JSON interface, whose calls go to `send`. */
export function remote<T extends object>(
  send: (call: IMethodCall) => Promise<unknown>,
  known: Partial<T> = {}
): T {
  const at = (path: string[], members: object): unknown =>
    new Proxy(() => undefined, {
      apply: (_target, _this, args: unknown[]) =>
        send({ path, args: { ...args } }),
      get: (_target, key) =>
        // With a `then`, it would be taken for a promise.
        typeof key === 'symbol' || key === 'then'
          ? undefined
          : ((members as Record<string, unknown>)[key] ??= at(
              [...path, key],
              Object.create(null) as object
            ))
    });
  return at([], Object.assign(Object.create(null) as object, known)) as T;
}

/** Makes the call that `remote` sent. Nothing private or inherited from `Object` is reached. */
export async function invoke(
  target: object,
  { path, args }: IMethodCall
): Promise<unknown> {
  let [owner, member]: unknown[] = [undefined, target];
  for (const key of path) {
    const isPublic =
      typeof member === 'object' && !key.startsWith('_') && !(key in {});
    [owner, member] = [
      member,
      isPublic ? (member as Record<string, unknown> | null)?.[key] : undefined
    ];
  }
  if (typeof member !== 'function') {
    throw new Error(`There is no method ${path.join('.')}`);
  }
  return (await member.apply(owner, Object.assign([], args))) as unknown;
}
