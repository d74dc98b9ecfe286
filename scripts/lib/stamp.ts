import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ROOT } from './project';

/**
 * Takes a step unless it has already succeeded with the same input files and
 * folders. Keep `stamp` inside what the step makes, so both go together.
 */
export function whenChanged(
  stamp: string,
  inputs: string[],
  step: () => void
): void {
  const digest = digestOf(inputs);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) {
    return;
  }
  rmSync(stamp, { force: true });
  step();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, digest);
}

function digestOf(inputs: string[]): string {
  const hash = createHash('sha256');
  const paths = inputs.map(input => resolve(ROOT, input)).filter(existsSync);
  for (const file of paths.flatMap(filesIn)) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

function filesIn(path: string): string[] {
  return statSync(path).isDirectory()
    ? readdirSync(path)
        .filter(name => name !== '__tests__')
        .flatMap(name => filesIn(join(path, name)))
    : [path];
}
