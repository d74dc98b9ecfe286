import type { IFigure } from '../activity/call';
import { within } from '../core/async';
import type { IRasterised } from '../figures/rasterise';

const LOAD_MS = 3000;

/** Never rejects: a finished call's result must not be lost for want of its images. */
export async function imagesOf(figures: IFigure[]): Promise<IRasterised> {
  const loading = import('../figures/rasterise').catch(() => undefined);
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
