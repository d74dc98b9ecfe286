import type * as nbformat from '@jupyterlab/nbformat';

import { within } from '../core/async';
import { LIMITS } from '../core/limits';
import type { IFigure, IImages } from '../ports/window';

export type Image = IImages['images'][number];

/** Its message tells the agent why a figure is missing. */
export class FigureError extends Error {}

/** How one host makes an image of each kind of figure. */
export interface IPainter<F extends IFigure> {
  raster(mimeType: string, base64: string): Promise<Image>;
  svg(source: string): Promise<Image>;
  /** A chart that only a browser's scripts can draw. */
  chart(figure: F): Promise<Image>;
  /** Finds a chart in an output whose data does not look like one. */
  showsChart?(figure: F): boolean;
}

/** A PNG with more base64 than this is photographic, and JPEG suits it. */
export const MAX_PNG_CHARACTERS = 1_000_000;
export const JPEG_QUALITY = 0.9;
export const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';

/** Small print in a vector figure is legible from about here. */
const MIN_VECTOR_SIDE = 640;
const MAX_NAMED = 12;
const TOTAL_MS = LIMITS.figureSeconds * 1000;
const OUT_OF_TIME = 'out of time';
const RASTER_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const CHART_TYPE = /^application\/vnd\.(plotly|vega|vegalite)\.v/;
const CHART_HTML = /class="plotly-graph-div"|id="altair-viz-/;

/** The longer side of a figure's image. Vectors lose nothing when they are enlarged. */
export function imageSide(side: number, isVector = false): number {
  const least = isVector ? MIN_VECTOR_SIDE : 0;
  return Math.min(Math.max(side, least), LIMITS.imageSide);
}

/** The first figures among some outputs, as images that a model accepts. */
export async function figureImages<F extends IFigure>(
  figures: F[],
  painter: IPainter<F>
): Promise<IImages> {
  const start = Date.now();
  const timeLeft = (): number => start + TOTAL_MS - Date.now();
  const waiting = named(figures, painter);
  const images: Image[] = [];
  const omitted: string[] = [];
  while (
    waiting.length &&
    images.length < LIMITS.imagesPerCall &&
    timeLeft() > 0
  ) {
    const batch = waiting.splice(0, LIMITS.imagesPerCall - images.length);
    const outcomes = await Promise.all(
      batch.map(({ draw }) =>
        within(draw(), timeLeft()).then(
          image => image ?? OUT_OF_TIME,
          error =>
            error instanceof FigureError
              ? error.message
              : 'could not be decoded'
        )
      )
    );
    outcomes.forEach((outcome, i) =>
      typeof outcome === 'string'
        ? omitted.push(`${batch[i].name}: ${outcome}`)
        : images.push(outcome)
    );
  }
  const reason =
    images.length < LIMITS.imagesPerCall
      ? OUT_OF_TIME
      : `over ${LIMITS.imagesPerCall} a call`;
  const all = omitted.concat(waiting.map(({ name }) => `${name}: ${reason}`));
  const unnamed = all.splice(MAX_NAMED).length;
  return { images, omitted: unnamed ? [...all, `and ${unnamed} more`] : all };
}

function named<F extends IFigure>(
  figures: F[],
  painter: IPainter<F>
): { name: string; draw: () => Promise<Image> }[] {
  const counts = new Map<string | undefined, number>();
  return figures.flatMap(figure => {
    const draw = drawingOf(figure, painter);
    if (!draw) {
      return [];
    }
    const number = (counts.get(figure.cellId) ?? 0) + 1;
    counts.set(figure.cellId, number);
    const place = figure.cellId ? ` of cell ${figure.cellId}` : '';
    return { draw, name: `figure ${number}${place}` };
  });
}

/** Nothing, for an output that is no figure. */
function drawingOf<F extends IFigure>(
  figure: F,
  painter: IPainter<F>
): (() => Promise<Image>) | undefined {
  const { data } = figure;
  const text = (type: string): string =>
    [data[type] as nbformat.MultilineString].flat().join('');
  const raster = RASTER_TYPES.find(type => data[type]);
  if (raster) {
    return () => painter.raster(raster, text(raster).replace(/\s/g, ''));
  }
  if (data['image/svg+xml']) {
    return () => painter.svg(withNamespace(text('image/svg+xml').trim()));
  }
  const isChart =
    Object.keys(data).some(type => CHART_TYPE.test(type)) ||
    CHART_HTML.test(text('text/html')) ||
    painter.showsChart?.(figure);
  return isChart ? () => painter.chart(figure) : undefined;
}

/** Inside a page an SVG needs none, so outputs often leave it out. */
function withNamespace(svg: string): string {
  return /<svg[^<>]*\sxmlns\s*=/.test(svg)
    ? svg
    : svg.replace('<svg', `<svg xmlns="${SVG_NAMESPACE}"`);
}
