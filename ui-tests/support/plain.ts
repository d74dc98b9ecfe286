// The helpers that need no test runner.
export * from './app';
export * from './browser';
export * from './files';
export * from '../../src/engine/__tests__/support/notebookJson';
export * from '../../scripts/lib/service';
export * from './server';
export * from './notebookPage';
export * from './sweep';
