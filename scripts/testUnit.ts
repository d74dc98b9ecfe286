import { runUnitTests } from './lib/unitTests';

runUnitTests(process.argv.slice(2));
