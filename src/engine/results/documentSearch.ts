import type { Fields } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import { mask } from '../core/secrets';
import { visibleCells } from '../notebooks/notebook';
import { CellPresenter } from './cellPresenter';
import { matchingLines, textMatcher } from './matching';
import type { IPage } from '../tools/services';

const TOPIC = 'search';
const ANSWER_MS = 10_000;
const LISTED_PLACES = 20;
/** Joining a collaboration room for each file of a folder would take minutes. */
const MAY_LAG = true;

/** Lets other tabs search the unsaved text of this one's documents. */
export function serveSearches(page: IPage): void {
  page.channel.serve(TOPIC, (body: { path: string; search: string }) =>
    searchHere(body.path, body.search, page)
  );
}

/** The cells or lines of a document that hold `search`, if any do. */
export async function searchLiveCopy(
  path: string,
  search: string,
  page: IPage
): Promise<Fields | undefined> {
  const tab = await page.claims.holderOf(path);
  return tab
    ? page.channel.request(tab, TOPIC, { path, search }, ANSWER_MS)
    : searchHere(path, search, page);
}

async function searchHere(
  path: string,
  search: string,
  page: IPage
): Promise<Fields | undefined> {
  const matcher = textMatcher(search);
  if (!isNotebookPath(path)) {
    const text = mask(await page.textFiles.read(path, MAY_LAG));
    return listed(
      'lines',
      matchingLines(text, matcher).map(({ line }) => line)
    );
  }
  const notebook = await page.notebooks.read(path, MAY_LAG);
  const presenter = await CellPresenter.of(notebook, page);
  const cellIds = visibleCells(notebook)
    .filter(
      ({ cell }) =>
        matcher.test(mask(cell.source)) ||
        matcher.test(presenter.output(cell.outputs))
    )
    .map(({ cell }) => notebook.ids.shorten(cell.id));
  return listed('cellIds', cellIds);
}

function listed(field: string, places: unknown[]): Fields | undefined {
  const more = places.length - LISTED_PLACES;
  return places.length
    ? {
        [field]: places.slice(0, LISTED_PLACES),
        more: more > 0 ? more : undefined
      }
    : undefined;
}
