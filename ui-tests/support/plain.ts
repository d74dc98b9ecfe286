// The helpers that need no test runner.
export * from './app';
export * from './browser';
export * from './files';
export * from './notebook';
export * from './process';
export * from './server';
export * from './notebookPage';
