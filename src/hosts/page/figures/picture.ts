import type { Image } from '../../../engine/results/figureImages';
import {
  imageSide,
  JPEG_QUALITY,
  MAX_PNG_CHARACTERS
} from '../../../engine/results/figureImages';

/** Something a canvas can draw, with its size in CSS pixels. */
export interface IPicture {
  /** Drawn one over another, each filling the whole picture. */
  layers: CanvasImageSource[];
  width: number;
  height: number;
  vector?: boolean;
  photo?: boolean;
}

/** On white, since a model may see transparency as black, like the labels. */
function paint(picture: IPicture): CanvasRenderingContext2D {
  const side = Math.max(picture.width, picture.height);
  const scale = imageSide(side, picture.vector) / side;
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.round(picture.width * scale));
  canvas.height = Math.max(1, Math.round(picture.height * scale));
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  for (const layer of picture.layers) {
    context.drawImage(layer, 0, 0, canvas.width, canvas.height);
  }
  return context;
}

export function isBlank(picture: IPicture): boolean {
  const context = paint(picture);
  const { width, height } = context.canvas;
  const { buffer } = context.getImageData(0, 0, width, height).data;
  const pixels = new Uint32Array(buffer);
  return pixels.every(pixel => pixel === pixels[0]);
}

/** Uses `toDataURL`, because a hidden tab delays `toBlob`. */
export function encode(picture: IPicture): Image {
  const { canvas } = paint(picture);
  const as = (mimeType: string): Image => ({
    mimeType,
    data: canvas.toDataURL(mimeType, JPEG_QUALITY).split(',')[1]
  });
  const png = picture.photo ? undefined : as('image/png');
  return png && png.data.length <= MAX_PNG_CHARACTERS ? png : as('image/jpeg');
}
