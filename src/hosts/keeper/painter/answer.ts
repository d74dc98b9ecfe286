import { FigureError } from '../../../engine/results/figureImages';
import type { Answer, Job } from './messages';
import { paint } from './paint';

export function answer(
  { id, job }: { id: number; job: Job },
  font: Uint8Array
): Answer {
  try {
    return { id, image: paint(job, font) };
  } catch (error) {
    const reason = error instanceof FigureError ? error.message : undefined;
    return { id, reason };
  }
}
