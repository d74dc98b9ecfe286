// Writes docs/tools.md, or with --check fails if it is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { fail } from './lib/run';
import { TOOL_REFERENCE, toolReference } from './lib/toolReference';

void toolReference().then(text => {
  if (!process.argv.includes('--check')) {
    writeFileSync(TOOL_REFERENCE, text);
  } else if (readFileSync(TOOL_REFERENCE, 'utf8') !== text) {
    fail('docs/tools.md is out of date. Run `npm run docs`.');
  }
});
