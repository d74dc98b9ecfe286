import { installPython, python } from './python';
import { runPackage } from './run';

/** Runs Jest and pytest. Arguments pick Jest's tests, so pytest runs only without any. */
export function runUnitTests(args: string[] = []): void {
  runPackage('jest/bin/jest.js', args);
  if (args.length === 0) {
    installPython(['lab', 'test']);
    python(['-m', 'pytest', '-q']);
  }
}
