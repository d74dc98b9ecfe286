import type { IFigure } from '../../../engine/call';
import { within } from '../../../engine/core/async';
import type { IRasterised } from './rasterise';

const LOAD_MS = 3000;

/** Never rejects: a finished call's result must not be lost for want of its images. */
export async function imagesOf(figures: IFigure[]): Promise<IRasterised> {
  const loading = import('./rasterise').catch(() => undefined);
  const loaded = await within(loading, LOAD_MS);
  return (
    loaded?.rasterise(figures) ?? {
      images: [],
      omitted: [
        'Any figures: the code that draws them did not load. Reload the page.'
      ]
    }
  );
}
