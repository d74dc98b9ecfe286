import type { YFile } from '@jupyter/ydoc';

import { splices } from '../../engine/core/splices';

/** Gives a shared text another value, and leaves the lines that stay alone, with any cursor in them. */
export function changeText(
  shared: Pick<YFile, 'getSource' | 'updateSource'>,
  text: string
): void {
  for (const splice of splices(shared.getSource(), text)) {
    shared.updateSource(...splice);
  }
}
