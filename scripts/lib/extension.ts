import { join } from 'node:path';
import { LABEXTENSION, ROOT } from './project';
import { runPackage } from './run';
import { whenChanged } from './stamp';

const SOURCES = [
  'src',
  'schema',
  'style',
  'package.json',
  'package-lock.json',
  'tsconfig.json'
];

/** Bundles the compiled extension in a folder for JupyterLab. */
export function bundleExtension(folder: string): void {
  runPackage(
    '@jupyter/builder/lib/build-labextension.js',
    [
      // The version of core-meta is the oldest JupyterLab that the bundle accepts.
      '--core-package-file',
      join(ROOT, 'node_modules/@jupyterlab/core-meta/core.package.json'),
      folder
    ],
    folder
  );
}

export function buildExtension(): void {
  whenChanged(join(LABEXTENSION, '.sources'), SOURCES, () => {
    console.log('Building the extension');
    runPackage('typescript/bin/tsc');
    runPackage('tsx/dist/cli.mjs', ['scripts/writeManifest.ts']);
    bundleExtension(ROOT);
  });
}
