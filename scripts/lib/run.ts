import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './project';

/** Runs a program in the checkout, and ends this script if the program fails. */
export function run(
  program: string,
  args: string[],
  options: SpawnSyncOptions = {}
): void {
  const { status, error } = spawnSync(program, args, {
    cwd: ROOT,
    stdio: 'inherit',
    ...options
  });
  if (error) {
    fail(`Could not run ${program}: ${error.message}`);
  }
  if (status !== 0) {
    process.exit(status ?? 1);
  }
}

/** Runs a script from node_modules with no shell in between. */
export function runPackage(
  script: string,
  args: string[] = [],
  cwd = ROOT
): void {
  run(process.execPath, [join(ROOT, 'node_modules', script), ...args], { cwd });
}

export function fail(message: string): never {
  console.error(message);
  process.exit(1);
}
