import { buildSync } from 'esbuild';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { ROOT } from './project';

const WASM = '@resvg/resvg-wasm/index_bg.wasm';
const FONT = '@fontsource/dejavu-sans/files/dejavu-sans-latin-400-normal.woff2';

/** The keeper's image worker with its WebAssembly and its font, as JSON. */
export function bundlePainter(): string {
  const { outputFiles } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: ['src/hosts/keeper/painter/worker.ts'],
    bundle: true,
    format: 'esm',
    minify: true,
    write: false,
    // jpeg-js takes any bundle for Node.
    define: { 'Buffer.from': 'Uint8Array.from' }
  });
  const read = (file: string): Buffer => readFileSync(require.resolve(file));
  return JSON.stringify({
    script: outputFiles[0].text,
    font: read(FONT).toString('base64'),
    gzippedWasm: gzipSync(read(WASM)).toString('base64')
  });
}
