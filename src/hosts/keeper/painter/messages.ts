import type { Image } from '../../../engine/results/figureImages';

export type Job = { svg: string } | { mimeType: string; base64: string };

/** With neither an image nor a reason, the figure could not be decoded. */
export type Answer = { id: number; image?: Image; reason?: string };

/** In base64. They are no part of the worker's script, which Deno would parse several times. */
export interface IAssets {
  font: string;
  gzippedWasm: string;
}
