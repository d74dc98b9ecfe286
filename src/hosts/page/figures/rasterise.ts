import type { IFigure, IImages } from '../../../engine/ports/window';
import { figureImages } from '../../../engine/results/figureImages';
import { copyChart, holdsChart } from './charts';
import { decodeRaster, decodeSvg } from './decode';
import { encode } from './picture';

/** With the element in which this page draws it, if it does. */
type PageFigure = IFigure & { node?: HTMLElement };

const CHART_WAIT_MS = 5000;

/** Makes images of figures with the browser's own decoders and canvas. */
export function rasterise(figures: PageFigure[]): Promise<IImages> {
  const chartDeadline = Date.now() + CHART_WAIT_MS;
  return figureImages(figures, {
    raster: (mimeType, base64) => decodeRaster(mimeType, base64).then(encode),
    svg: source => decodeSvg(source).then(encode),
    chart: ({ node }) => copyChart(node, chartDeadline).then(encode),
    showsChart: ({ node }) => holdsChart(node)
  });
}
