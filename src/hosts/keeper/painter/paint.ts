import { Resvg } from '@resvg/resvg-wasm';
import { imageDimensionsFromData } from 'image-dimensions';
import { encode as encodeJpeg } from 'jpeg-js';

import type { Image } from '../../../engine/results/figureImages';
import {
  FigureError,
  imageSide,
  JPEG_QUALITY,
  MAX_PNG_CHARACTERS,
  SVG_NAMESPACE
} from '../../../engine/results/figureImages';
import { fromBase64, toBase64 } from './base64';
import type { Job } from './messages';

/** A small file can claim any size, and each pixel takes 4 bytes several times over. */
const MAX_MEGAPIXELS = 50;
const WHITE = 0xffffffff;

interface ISize {
  width: number;
  height: number;
}

type Rendered = ReturnType<InstanceType<typeof Resvg>['render']>;

/** Draws a figure on white. resvg must have been given its WebAssembly. */
export function paint(job: Job, font: Uint8Array): Image {
  return 'svg' in job
    ? paintSvg(job.svg, font)
    : paintRaster(job.mimeType, job.base64);
}

function paintSvg(svg: string, font: Uint8Array): Image {
  const options = { font: { fontBuffers: [font] } };
  const parsed = new Resvg(svg, options);
  const { width, height } = parsed;
  parsed.free();
  const value = imageSide(Math.max(width, height), true);
  const fitTo = { mode: width >= height ? 'width' : 'height', value } as const;
  return render(svg, { ...options, fitTo }, image => encode(image));
}

function paintRaster(mimeType: string, base64: string): Image {
  const bytes = fromBase64(base64);
  const found = imageDimensionsFromData(bytes);
  if (!found) {
    throw new Error('The image is corrupt.');
  }
  if (found.width * found.height > MAX_MEGAPIXELS * 1e6) {
    throw new FigureError(`over ${MAX_MEGAPIXELS} megapixels`);
  }
  const side = Math.max(found.width, found.height);
  const target = imageSide(side) / side;
  // A browser goes by the bytes too, whatever type an output claims.
  let url = `data:image/${found.type};base64,${base64}`;
  // In one large step, resvg skips pixels and so loses thin lines.
  for (let scale = 0.5; scale > target; scale /= 2) {
    const half = render(framed(url, found, scale), {}, image => image.asPng());
    url = `data:image/png;base64,${toBase64(half)}`;
  }
  return render(framed(url, found, target), {}, image =>
    encode(image, mimeType === 'image/jpeg')
  );
}

/** An SVG that holds only this image. */
function framed(url: string, { width, height }: ISize, scale: number): string {
  const scaled = (side: number): number =>
    Math.max(1, Math.round(side * scale));
  const size = `width="${scaled(width)}" height="${scaled(height)}"`;
  return `<svg xmlns="${SVG_NAMESPACE}" ${size}><image ${size} preserveAspectRatio="none" href="${url}"/></svg>`;
}

function render<T>(
  svg: string,
  options: ConstructorParameters<typeof Resvg>[1],
  use: (image: Rendered) => T
): T {
  const resvg = new Resvg(svg, { ...options, background: 'white' });
  let image: Rendered | undefined;
  try {
    return use((image = resvg.render()));
  } finally {
    image?.free();
    resvg.free();
  }
}

function encode(image: Rendered, isPhoto = false): Image {
  const { pixels: data, width, height } = image;
  // resvg draws nothing for what it cannot read, and does not say so.
  if (new Uint32Array(data.buffer).every(pixel => pixel === WHITE)) {
    throw new FigureError('is blank, or could not be decoded');
  }
  const png = isPhoto ? undefined : toBase64(image.asPng());
  if (png && png.length <= MAX_PNG_CHARACTERS) {
    return { mimeType: 'image/png', data: png };
  }
  const jpeg: { data: Uint8Array } = encodeJpeg(
    { data, width, height },
    JPEG_QUALITY * 100
  );
  return { mimeType: 'image/jpeg', data: toBase64(jpeg.data) };
}
