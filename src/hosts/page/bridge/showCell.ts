import type { Notebook } from '@jupyterlab/notebook';

import { within } from '../../../engine/core/async';
import type { OpenNotebook } from '../documents/openNotebook';

const CELL_ATTRIBUTE = 'data-webmcp-cell';
/** Scrolling waits for frames, which a hidden tab does not draw. */
const SCROLL_MS = 2000;
/** About a screen of cells on each side. */
const NEIGHBOURS = 10;

let lastMark = 0;

/**
 * Scrolls to the cell, and returns a CSS selector of its output. It stops,
 * with no selector, as soon as `mustStop` says so.
 */
export async function showCell(
  notebook: OpenNotebook,
  index: number,
  mustStop: () => boolean
): Promise<string | undefined> {
  const { panel } = notebook;
  const cell = panel?.content.widgets[index];
  if (!panel || !cell) {
    return undefined;
  }
  const { content } = panel;
  const steps: (() => unknown)[] = [
    () => panel.revealed,
    () => {
      attachAround(content, index);
      // `scrollToCell` would take the focus when it ends, whatever the user does by then.
      return content.scrollToItem(index, 'start').catch(() => undefined);
    },
    () => {
      content.activeCellIndex = content.widgets.indexOf(cell);
      content.deselectAll();
      cell.activate();
      return cell.ready;
    },
    // Markdown that renders late moves the cell. Once in view, the browser holds it there.
    () => cell.node.scrollIntoView({ block: 'start' })
  ];
  const scroll = async (): Promise<void> => {
    for (const step of steps) {
      if (mustStop() || cell.isDisposed) {
        return;
      }
      await step();
    }
  };
  await within(
    scroll().catch(() => undefined),
    SCROLL_MS
  );
  if (mustStop()) {
    return undefined;
  }
  const mark = cell.node.getAttribute(CELL_ATTRIBUTE) ?? String(++lastMark);
  cell.node.setAttribute(CELL_ATTRIBUTE, mark);
  const area = notebook.outputAreaAt(index);
  const shown = area?.model.length && !area.isHidden ? area : undefined;
  shown?.node.scrollIntoView({ block: 'nearest' });
  return `[${CELL_ATTRIBUTE}="${mark}"]${shown ? ' .jp-Cell-outputArea' : ''}`;
}

/**
 * JupyterLab attaches a notebook's cells from the top, while idle, and gives up
 * scrolling to one that is too long in coming. Its search attaches them this way too.
 */
function attachAround(content: Notebook, centre: number): void {
  if (content.notebookConfig.windowingMode === 'full') {
    return;
  }
  content.widgets.forEach((cell, index) => {
    if (Math.abs(index - centre) <= NEIGHBOURS && cell.isPlaceholder()) {
      cell.dataset.windowedListIndex = String(index);
      content.layout.insertWidget(index, cell);
    }
  });
}
