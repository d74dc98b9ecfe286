/** Registers something to do when the current measurement ends. */
export type Cleanup = (step: () => Promise<unknown>) => void;

/** Runs `work`, and then the steps that it registered, last first. */
export async function withCleanup<T>(
  work: (cleanup: Cleanup) => Promise<T>
): Promise<T> {
  const steps: (() => Promise<unknown>)[] = [];
  try {
    return await work(step => steps.unshift(step));
  } finally {
    for (const step of steps) {
      await step();
    }
  }
}
