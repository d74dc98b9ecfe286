import type { IPicture } from './picture';

export async function decodeRaster(
  mimeType: string,
  base64: string
): Promise<IPicture> {
  const image = await load(`data:${mimeType};base64,${base64}`);
  return {
    layers: [image],
    width: image.naturalWidth,
    height: image.naturalHeight,
    photo: mimeType === 'image/jpeg'
  };
}

/** As an image, an SVG runs no script and fetches nothing. */
export async function decodeSvg(source: string): Promise<IPicture> {
  const parsed = new DOMParser().parseFromString(source, 'image/svg+xml');
  const svg = parsed.documentElement;
  if (!(svg instanceof SVGSVGElement) || parsed.querySelector('parsererror')) {
    throw new Error('The SVG is not well-formed.');
  }
  sizeFromViewBox(svg);
  const xml = new XMLSerializer().serializeToString(svg);
  const image = await load(`data:image/svg+xml,${encodeURIComponent(xml)}`);
  return {
    layers: [image],
    width: image.width,
    height: image.height,
    vector: true
  };
}

/** An image has no container to take a missing or relative size from. */
function sizeFromViewBox(svg: SVGSVGElement): void {
  const isRelative = (name: string): boolean =>
    (svg.getAttribute(name) ?? '%').endsWith('%');
  if (isRelative('width') || isRelative('height')) {
    const box = svg.viewBox.baseVal as DOMRect | null;
    // Enlarged, since an image's size is rounded to whole pixels.
    const scale = box?.width ? Math.max(1, 300 / box.width) : 1;
    svg.setAttribute('width', String((box?.width || 300) * scale));
    svg.setAttribute('height', String((box?.height || 150) * scale));
  }
}

/** Waits for `load`, because `decode()` stalls in a hidden tab. */
function load(dataUrl: string): Promise<HTMLImageElement> {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.onload = (): void => resolve(image);
    image.onerror = (): void => reject(new Error('The image is corrupt.'));
    image.src = dataUrl;
  });
}
