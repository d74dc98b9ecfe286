import { initWasm } from '@resvg/resvg-wasm';

import { answer } from './answer';
import { fromBase64 } from './base64';
import type { IAssets, Job } from './messages';

/** Readies resvg, and gives the font. */
async function load({ font, gzippedWasm }: IAssets): Promise<Uint8Array> {
  const wasm = new Blob([fromBase64(gzippedWasm)])
    .stream()
    .pipeThrough(new DecompressionStream('gzip'));
  await initWasm(new Response(wasm).arrayBuffer());
  return fromBase64(font);
}

// The first message has the assets, and each later one a job.
self.onmessage = ({ data: assets }: MessageEvent<IAssets>): void => {
  const loading = load(assets);
  self.onmessage = async ({
    data
  }: MessageEvent<{ id: number; job: Job }>): Promise<void> =>
    self.postMessage(answer(data, await loading));
};
