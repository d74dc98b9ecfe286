import type * as nbformat from '@jupyterlab/nbformat';

import { within } from '../core/async';
import { copyChart, holdsChart } from './charts';
import { decodeRaster, decodeSvg } from './decode';
import type { IImage, IPicture } from './picture';
import { encode } from './picture';

/** An output that may hold a figure. */
export interface IFigure {
  cellId?: string;
  data: nbformat.IMimeBundle;
  /** The output's element, where the page shows it. */
  node?: HTMLElement;
}

export interface IRasterised {
  images: IImage[];
  /** Names the figures that are not among the images, and says why. */
  omitted: string[];
}

interface ISource {
  name: string;
  failure: string;
  draw(chartDeadline: number): Promise<IPicture | undefined>;
}

const MAX_IMAGES = 4;
const MAX_NAMED = 12;
const CHART_WAIT_MS = 5000;
const TOTAL_MS = 8000;
const RASTER_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const CHART_TYPE = /^application\/vnd\.(plotly|vega|vegalite)\.v/;
const CHART_HTML = /class="plotly-graph-div"|id="altair-viz-/;

/** The first figures among some outputs, as images that a model accepts. */
export async function rasterise(figures: IFigure[]): Promise<IRasterised> {
  const start = Date.now();
  const timeLeft = (): number => start + TOTAL_MS - Date.now();
  const waiting = sourcesOf(figures);
  const images: IImage[] = [];
  const omitted: string[] = [];
  while (waiting.length && images.length < MAX_IMAGES && timeLeft() > 0) {
    const batch = waiting.splice(0, MAX_IMAGES - images.length);
    const drawn = await Promise.all(
      batch.map(source =>
        within(source.draw(start + CHART_WAIT_MS), timeLeft())
          .then(picture => picture && encode(picture))
          .catch(() => undefined)
      )
    );
    drawn.forEach((image, i) =>
      image
        ? images.push(image)
        : omitted.push(`${batch[i].name}: ${batch[i].failure}`)
    );
  }
  const reason =
    images.length < MAX_IMAGES ? 'out of time' : `over ${MAX_IMAGES} a call`;
  const all = omitted.concat(waiting.map(({ name }) => `${name}: ${reason}`));
  const unnamed = all.splice(MAX_NAMED).length;
  return { images, omitted: unnamed ? [...all, `and ${unnamed} more`] : all };
}

function sourcesOf(figures: IFigure[]): ISource[] {
  const counts = new Map<string | undefined, number>();
  return figures.flatMap(figure => {
    const source = sourceOf(figure);
    if (!source) {
      return [];
    }
    const number = (counts.get(figure.cellId) ?? 0) + 1;
    counts.set(figure.cellId, number);
    const place = figure.cellId ? ` of cell ${figure.cellId}` : '';
    return { ...source, name: `figure ${number}${place}` };
  });
}

function sourceOf({ data, node }: IFigure): Omit<ISource, 'name'> | undefined {
  const text = (type: string): string =>
    [data[type] as nbformat.MultilineString].flat().join('');
  const failure = 'could not be decoded';
  const raster = RASTER_TYPES.find(type => data[type]);
  if (raster) {
    return { failure, draw: () => decodeRaster(raster, text(raster)) };
  }
  if (data['image/svg+xml']) {
    return { failure, draw: () => decodeSvg(text('image/svg+xml')) };
  }
  const isChart =
    Object.keys(data).some(type => CHART_TYPE.test(type)) ||
    CHART_HTML.test(text('text/html')) ||
    holdsChart(node);
  return isChart
    ? {
        failure:
          'the page has not drawn this chart; show its cell with open_document, then use read_cell',
        draw: async deadline => node && copyChart(node, deadline)
      }
    : undefined;
}
