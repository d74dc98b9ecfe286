import { Proposals } from '../proposals';

const MINUTE = 60_000;

function propose() {
  const proposals = new Proposals(() => undefined);
  const decision = proposals.propose({
    kind: 'review',
    agent: 'Agent',
    path: 'a.ipynb',
    changes: []
  });
  return { proposals, decision };
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('a proposal that nobody answers is declined after ten minutes', async () => {
  const { proposals, decision } = propose();
  jest.advanceTimersByTime(10 * MINUTE - 1);
  expect(proposals.open).toHaveLength(1);
  jest.advanceTimersByTime(1);
  expect(proposals.open).toEqual([]);
  await expect(decision).rejects.toMatchObject({
    code: 'DECLINED',
    message: expect.stringContaining('10 minutes')
  });
});

test('an answer leaves no timer behind', async () => {
  const { proposals, decision } = propose();
  proposals.open[0].accept();
  await decision;
  expect(jest.getTimerCount()).toBe(0);
});

test('a long reason is cut', async () => {
  const { proposals, decision } = propose();
  proposals.open[0].decline('x'.repeat(5000));
  await expect(decision).rejects.toMatchObject({
    fields: { reason: `${'x'.repeat(500)}…` }
  });
});
