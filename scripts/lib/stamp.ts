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
 * folders. Keep the stamps inside what the step makes, so both go together.
 */
export function whenChanged(
  stamp: string | string[],
  inputs: string[],
  step: () => void
): void {
  const stamps = [stamp].flat();
  const digest = digestOf(inputs);
  const isCurrent = (file: string): boolean =>
    existsSync(file) && readFileSync(file, 'utf8') === digest;
  if (stamps.every(isCurrent)) {
    return;
  }
  stamps.forEach(file => rmSync(file, { force: true }));
  step();
  for (const file of stamps) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, digest);
  }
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
