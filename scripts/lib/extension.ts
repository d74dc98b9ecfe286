import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import core from '@jupyterlab/core-meta/core.package.json';
import { buildSync } from 'esbuild';
import manifest from '../../package.json';
import { bundlePainter } from './painter';
import { CACHE, LABEXTENSION, ROOT } from './project';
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

/**
 * Lists the packages that JupyterLab provides, with the versions that the bundle
 * accepts without a warning. Those are package.json's, as core-meta begins at 4.6.
 */
function writeCorePackage(): string {
  const provided = { ...core.dependencies, ...core.resolutions };
  const accepted = Object.entries(manifest.dependencies).filter(
    ([name]) => name in provided
  );
  const resolutions = { ...core.resolutions, ...Object.fromEntries(accepted) };
  const file = join(CACHE, 'core.package.json');
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(file, JSON.stringify({ ...core, resolutions }));
  return file;
}

/** Bundles the compiled extension in a folder for JupyterLab. */
export function bundleExtension(folder: string): void {
  runPackage(
    '@jupyter/builder/lib/build-labextension.js',
    ['--core-package-file', writeCorePackage(), folder],
    folder
  );
}

/** One file for the wheel, which needs nothing but web-standard APIs. */
function bundleKeeper(): void {
  buildSync({
    absWorkingDir: ROOT,
    entryPoints: ['src/hosts/keeper/main.ts'],
    outfile: 'jupyter_webmcp/keeper.mjs',
    bundle: true,
    format: 'esm',
    minifySyntax: true,
    minifyWhitespace: true,
    alias: { ws: './src/hosts/keeper/ws.ts' },
    define: {
      // Deno has a `process`, with which Jupyter's packages would take it for Node.
      process: 'undefined',
      PAINTER: bundlePainter()
    },
    logLevel: 'warning'
  });
}

export function buildExtension(): void {
  whenChanged(join(LABEXTENSION, '.sources'), SOURCES, () => {
    console.log('Building the extension');
    runPackage('typescript/bin/tsc');
    runPackage('tsx/dist/cli.mjs', ['scripts/writeManifest.ts']);
    bundleKeeper();
    bundleExtension(ROOT);
  });
}
