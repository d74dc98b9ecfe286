import { installPython, python } from './lib/python';
import { runPackage } from './lib/run';

installPython(['lab', 'lint']);
runPackage('prettier/bin/prettier.cjs', ['--check', '.']);
runPackage('tsx/dist/cli.mjs', ['scripts/docs.ts', '--check']);
runPackage('typescript/bin/tsc');
runPackage('typescript/bin/tsc', ['--project', 'tsconfig.dev.json']);
// With no DOM types.
runPackage('typescript/bin/tsc', ['--project', 'tsconfig.engine.json']);
runPackage('eslint/bin/eslint.js', ['--max-warnings=0']);
python(['-m', 'ruff', 'check']);
python(['-m', 'ruff', 'format', '--check']);
python(['-m', 'mypy']);
