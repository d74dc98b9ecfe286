import type * as nbformat from '@jupyterlab/nbformat';

import { within } from '../../../engine/core/async';
import { LIMITS } from '../../../engine/core/limits';
import type { IFigure, IImages } from '../../../engine/ports/window';
import { copyChart, holdsChart } from './charts';
import { decodeRaster, decodeSvg } from './decode';
import type { IImage, IPicture } from './picture';
import { encode, FigureError } from './picture';

/** With the element in which this page draws it, if it does. */
type PageFigure = IFigure & { node?: HTMLElement };

type Draw = (chartDeadline: number) => Promise<IPicture>;

const MAX_NAMED = 12;
const CHART_WAIT_MS = 5000;
const TOTAL_MS = LIMITS.figureSeconds * 1000;
const OUT_OF_TIME = 'out of time';
const RASTER_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const CHART_TYPE = /^application\/vnd\.(plotly|vega|vegalite)\.v/;
const CHART_HTML = /class="plotly-graph-div"|id="altair-viz-/;

/** The first figures among some outputs, as images that a model accepts. */
export async function rasterise(figures: PageFigure[]): Promise<IImages> {
  const start = Date.now();
  const timeLeft = (): number => start + TOTAL_MS - Date.now();
  const waiting = sourcesOf(figures);
  const images: IImage[] = [];
  const omitted: string[] = [];
  while (
    waiting.length &&
    images.length < LIMITS.imagesPerCall &&
    timeLeft() > 0
  ) {
    const batch = waiting.splice(0, LIMITS.imagesPerCall - images.length);
    const outcomes = await Promise.all(
      batch.map(({ draw }) =>
        within(draw(start + CHART_WAIT_MS), timeLeft())
          .then(picture => (picture ? encode(picture) : OUT_OF_TIME))
          .catch(error =>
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

function sourcesOf(figures: PageFigure[]): { name: string; draw: Draw }[] {
  const counts = new Map<string | undefined, number>();
  return figures.flatMap(figure => {
    const draw = drawingOf(figure);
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
function drawingOf({ data, node }: PageFigure): Draw | undefined {
  const text = (type: string): string =>
    [data[type] as nbformat.MultilineString].flat().join('');
  const raster = RASTER_TYPES.find(type => data[type]);
  if (raster) {
    return () => decodeRaster(raster, text(raster));
  }
  if (data['image/svg+xml']) {
    return () => decodeSvg(text('image/svg+xml'));
  }
  const isChart =
    Object.keys(data).some(type => CHART_TYPE.test(type)) ||
    CHART_HTML.test(text('text/html')) ||
    holdsChart(node);
  return isChart ? deadline => copyChart(node, deadline) : undefined;
}
