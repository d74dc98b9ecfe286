import type { IMethodCall } from '../remote';
import { invoke, remote } from '../remote';

class Counter {
  readonly id: string = 'a';
  readonly inner = {
    factor: 2,
    async times(n: number): Promise<number> {
      return n * this.factor;
    }
  };

  async echo(...args: unknown[]): Promise<unknown[]> {
    return args;
  }

  async fail(): Promise<void> {
    throw new Error('It failed');
  }

  protected _secret = { read: (): string => 'secret' };
}

function farCounter(): Counter {
  const send = (call: IMethodCall): Promise<unknown> =>
    invoke(new Counter(), JSON.parse(JSON.stringify(call)) as IMethodCall);
  return remote<Counter>(send, { id: 'known' });
}

test('a call reaches a nested method, on its own object', async () => {
  expect(await farCounter().inner.times(21)).toBe(42);
});

test('an absent argument stays absent through JSON', async () => {
  const args = await farCounter().echo(undefined, null, 1);
  expect([...args]).toStrictEqual([undefined, null, 1]);
});

test('a failure rejects the call', async () => {
  await expect(farCounter().fail()).rejects.toThrow('It failed');
});

test('a stand-in has its known members, keeps its parts, and is no promise', async () => {
  const counter = farCounter();
  expect(counter.id).toBe('known');
  expect(counter.inner === counter.inner).toBe(true);
  expect((await Promise.resolve(counter)) === counter).toBe(true);
});

test.each([
  'missing',
  'missing.deeper',
  'id',
  'id.trim',
  '_secret.read',
  'constructor',
  'toString',
  'echo.call',
  '__proto__.echo'
])('%s is no method', async name => {
  await expect(
    invoke(new Counter(), { path: name.split('.'), args: {} })
  ).rejects.toThrow(`There is no method ${name}`);
});
