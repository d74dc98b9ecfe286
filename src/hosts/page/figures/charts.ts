import { delay } from '../../../engine/core/async';
import { FigureError } from '../../../engine/results/figureImages';
import { decodeSvg } from './decode';
import type { IPicture } from './picture';
import { isBlank } from './picture';

const CHART = '.js-plotly-plot, .vega-embed';
/** Each library stacks these at one size, bottom first. */
const LAYERS = 'svg.main-svg, canvas.gl-canvas, svg.marks, canvas.marks';
/** A 3D scene or a map keeps no pixels to copy, and the rest would mislead. */
const SCENES = 'canvas:not(.gl-canvas, .marks), .no-webgl';
const POLL_MS = 100;

export function holdsChart(node: HTMLElement | undefined): boolean {
  return !!node?.querySelector(CHART);
}

/**
 * Copies the Plotly or Vega chart that the page draws in `node`, waiting for
 * it until `deadline`: the libraries load and draw after the cell has finished.
 */
export async function copyChart(
  node: HTMLElement | undefined,
  deadline: number
): Promise<IPicture> {
  for (;;) {
    const chart = node?.querySelector(CHART);
    const picture = chart && (await copyLayers(chart));
    if (picture && !isBlank(picture)) {
      return picture;
    }
    if (!node || Date.now() >= deadline) {
      throw new FigureError(
        'the page has not drawn this chart; show its cell with open_document, then use read_cell'
      );
    }
    await delay(POLL_MS);
  }
}

async function copyLayers(chart: Element): Promise<IPicture | undefined> {
  if (chart.querySelector(SCENES)) {
    throw new FigureError(
      'a 3D scene or a map; if its cell ran while shown, read_cell gives a snapshot'
    );
  }
  const elements = [...chart.querySelectorAll(LAYERS)];
  const parts = await Promise.all(elements.map(e => copyLayer(e, chart)));
  const drawn = parts.filter(part => part.width > 0 && part.height > 0);
  return drawn[0] && { ...drawn[0], layers: drawn.flatMap(p => p.layers) };
}

async function copyLayer(layer: Element, chart: Element): Promise<IPicture> {
  if (layer instanceof HTMLCanvasElement) {
    return { layers: [layer], width: layer.width, height: layer.height };
  }
  // One layer uses another's definitions, as a colour bar does its gradient.
  const copy = layer.cloneNode(true);
  for (const definitions of chart.querySelectorAll('svg.main-svg > defs')) {
    copy.appendChild(definitions.cloneNode(true));
  }
  return decodeSvg(new XMLSerializer().serializeToString(copy));
}
