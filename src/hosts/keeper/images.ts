import type { IFigure, IImages } from '../../engine/ports/window';
import type { Image } from '../../engine/results/figureImages';
import { FigureError, figureImages } from '../../engine/results/figureImages';
import type { Answer, Job } from './painter/messages';
import { isReadyPng } from './painter/readyPng';

const NEEDS_PAGE = 'show its cell with open_document, then use read_cell';
/** Long enough for an agent's next plot to find the worker ready. */
const IDLE_MS = 20_000;

export type PainterWorker = Pick<
  Worker,
  'onerror' | 'onmessage' | 'postMessage' | 'terminate'
>;

/**
 * Makes images of stored figures with no page. A worker does the drawing, so that a
 * heavy figure holds up no run, and so that its memory is given back when it ends.
 */
export class Images {
  constructor(private _startWorker: () => PainterWorker) {}

  async draw(figures: IFigure[]): Promise<IImages> {
    clearTimeout(this._idle);
    this._drawing++;
    const drawn = await figureImages(figures, {
      raster: (mimeType, base64) => this._raster(mimeType, base64),
      svg: svg => this._paint({ svg }),
      chart: () => needsPage('this chart')
    });
    if (--this._drawing === 0) {
      // A job that is still open has run out of time, and may never end.
      const wait = this._jobs.size > 0 ? 0 : IDLE_MS;
      this._idle = setTimeout(() => this._stop(), wait);
    }
    return drawn;
  }

  private async _raster(mimeType: string, base64: string): Promise<Image> {
    if (mimeType === 'image/webp') {
      return needsPage('a WebP image');
    }
    return isReadyPng(base64)
      ? { mimeType: 'image/png', data: base64 }
      : this._paint({ mimeType, base64 });
  }

  private async _paint(job: Job): Promise<Image> {
    const id = ++this._lastId;
    const worker = (this._worker ??= this._start());
    const { image, reason } = await new Promise<Partial<Answer>>(resolve => {
      this._jobs.set(id, resolve);
      worker.postMessage({ id, job });
    });
    this._jobs.delete(id);
    if (!image) {
      throw new FigureError(reason ?? 'could not be decoded');
    }
    return image;
  }

  private _start(): PainterWorker {
    const worker = this._startWorker();
    worker.onmessage = ({ data }: MessageEvent<Answer>): void =>
      this._jobs.get(data.id)?.(data);
    worker.onerror = (event): void => {
      // Unhandled, it would end the keeper too.
      event.preventDefault();
      this._stop();
    };
    return worker;
  }

  private _stop(): void {
    this._worker?.terminate();
    this._worker = undefined;
    this._jobs.forEach(settle => settle({}));
  }

  private _drawing = 0;
  private _idle?: ReturnType<typeof setTimeout>;
  private _jobs = new Map<number, (answer: Partial<Answer>) => void>();
  private _lastId = 0;
  private _worker?: PainterWorker;
}

function needsPage(what: string): Promise<never> {
  return Promise.reject(
    new FigureError(`only a page can draw ${what}; ${NEEDS_PAGE}`)
  );
}
