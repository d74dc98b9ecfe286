import { imageDimensionsFromData } from 'image-dimensions';

import { decodedSize } from './base64';
import type { Json } from './values';
import { formatBytes, textOf, utf8Length } from './values';

const SVG = 'image/svg+xml';
/** A JPEG gives its size only after its metadata. */
const HEADER_LENGTH = { jpeg: 200_000, other: 2000 };
const PIXELS_PER_UNIT: Record<string, number> = {
  '': 1,
  px: 1,
  pt: 96 / 72,
  in: 96,
  cm: 96 / 2.54,
  mm: 96 / 25.4
};

interface ISize {
  width: number;
  height: number;
}

export function imageTypeOf(bundle: Json): string | undefined {
  return Object.keys(bundle).find(type => type.startsWith('image/'));
}

/** The type and size of one value of a MIME bundle, such as `image/png 640x480, 21 kB`. */
export function describeData(type: string, value: unknown): string {
  const data = textOf(value);
  const isBinary =
    /^(?:image|audio|video)\/|pdf$|octet-stream$/.test(type) &&
    !data.slice(0, HEADER_LENGTH.other).includes('<');
  const size = isBinary
    ? rasterSize(type, data)
    : type === SVG && svgSize(data);
  const pixels = size ? ` ${size.width}x${size.height}` : '';
  const bytes = isBinary ? decodedSize(data) : utf8Length(data);
  return `${type}${pixels}, ${formatBytes(bytes)}`;
}

function rasterSize(type: string, base64: string): ISize | undefined {
  const head = base64
    .slice(0, HEADER_LENGTH[type === 'image/jpeg' ? 'jpeg' : 'other'])
    .replace(/[^A-Za-z\d+/]/g, '');
  const bytes = atob(head.slice(0, head.length - (head.length % 4)));
  return imageDimensionsFromData(
    Uint8Array.from(bytes, byte => byte.charCodeAt(0))
  );
}

function svgSize(svg: string): ISize | undefined {
  const start = svg.indexOf('<svg');
  const [tag] = svg.slice(start, start + HEADER_LENGTH.other).split('>');
  const attribute = (name: string): string =>
    new RegExp(`\\s${name}=["']([^"']*)`).exec(tag)?.[1] ?? '';
  const box = attribute('viewBox')
    .trim()
    .split(/[\s,]+/)
    .slice(2);
  const [width, height] = ['width', 'height'].map((name, index) => {
    const [, length, unit] = /^([\d.]+)(.*)/.exec(attribute(name)) ?? [];
    return Math.round(
      Number(length) * PIXELS_PER_UNIT[unit] || Number(box[index])
    );
  });
  return width && height ? { width, height } : undefined;
}
