import { decode } from 'fast-png';
import { imageDimensionsFromData } from 'image-dimensions';

import { LIMITS } from '../../../engine/core/limits';
import { MAX_PNG_CHARACTERS } from '../../../engine/results/figureImages';
import { fromBase64 } from './base64';

/** Most plots are small, opaque PNGs, which can be sent as they are. Throws if it is corrupt. */
export function isReadyPng(base64: string): boolean {
  if (base64.length > MAX_PNG_CHARACTERS) {
    return false;
  }
  const bytes = fromBase64(base64);
  const size = imageDimensionsFromData(bytes);
  if (
    size?.type !== 'png' ||
    Math.max(size.width, size.height) > LIMITS.imageSide
  ) {
    return false;
  }
  const { channels, data, depth, palette, transparency } = decode(bytes);
  if (depth !== 8 || palette || transparency) {
    return false;
  }
  const hasAlpha = channels % 2 === 0;
  for (let i = channels - 1; hasAlpha && i < data.length; i += channels) {
    if (data[i] !== 255) {
      return false;
    }
  }
  return true;
}
