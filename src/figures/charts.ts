import { delay } from '../core/async';
import { decodeSvg } from './decode';
import type { IPicture } from './picture';
import { isBlank } from './picture';

const CHART = '.js-plotly-plot, .vega-embed';
/** Each library stacks these at one size, bottom first. */
const LAYERS = 'svg.main-svg, canvas.gl-canvas, svg.marks, canvas.marks';
const POLL_MS = 100;

export function holdsChart(node: HTMLElement | undefined): boolean {
  return !!node?.querySelector(CHART);
}

/**
 * Copies the Plotly or Vega chart that the page draws in `node`, waiting for
 * it until `deadline`: the libraries load and draw after the cell has finished.
 */
export async function copyChart(
  node: HTMLElement,
  deadline: number
): Promise<IPicture | undefined> {
  for (;;) {
    const picture = await copyLayers(node);
    if (picture && !isBlank(picture)) {
      return picture;
    }
    if (Date.now() >= deadline) {
      return undefined;
    }
    await delay(POLL_MS);
  }
}

async function copyLayers(node: HTMLElement): Promise<IPicture | undefined> {
  const elements = node.querySelector(CHART)?.querySelectorAll(LAYERS) ?? [];
  const parts = await Promise.all([...elements].map(copyLayer));
  const drawn = parts.filter(part => part.width > 0 && part.height > 0);
  return drawn[0] && { ...drawn[0], layers: drawn.flatMap(p => p.layers) };
}

async function copyLayer(element: Element): Promise<IPicture> {
  return element instanceof HTMLCanvasElement
    ? { layers: [element], width: element.width, height: element.height }
    : decodeSvg(new XMLSerializer().serializeToString(element));
}
