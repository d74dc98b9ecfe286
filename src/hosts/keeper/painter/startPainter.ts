import type { IAssets } from './messages';

/** The build puts these here. `script` is `worker.ts`, bundled. */
declare const PAINTER: IAssets & { script: string };

let url: string | undefined;

/** From memory, since the keeper may read no file. */
export function startPainter(): Worker {
  const { script, ...assets } = PAINTER;
  url ??= URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  const worker = new Worker(url, { type: 'module' });
  worker.postMessage(assets);
  return worker;
}
