import { expect } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT } from '../../scripts/lib/project';

export interface RunningScript {
  printed: string;
  /** Presses Ctrl+C, and waits for the script and its children to end. */
  stop(): Promise<void>;
}

/** Runs an npm script that serves, and returns once it has printed its advice. */
export async function runNpmScript(
  args: string[],
  env: NodeJS.ProcessEnv
): Promise<RunningScript> {
  const npm = spawn('npm', args, { cwd: ROOT, env, detached: true });
  const closed = once(npm, 'close');
  let printed = '';
  npm.stdout.on('data', chunk => (printed += chunk));
  npm.stderr.on('data', chunk => (printed += chunk));
  const stop = async () => {
    if (npm.exitCode === null && npm.signalCode === null) {
      process.kill(-npm.pid!, 'SIGINT');
    }
    await closed;
  };
  try {
    await expect.poll(() => printed, { timeout: 90_000 }).toContain('Ctrl+C');
  } catch (error) {
    await stop();
    throw error;
  }
  return { printed, stop };
}
