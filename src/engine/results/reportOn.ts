import type { ICall } from '../call';
import { within } from '../core/async';
import type { ICell } from '../notebooks/cell';
import type { INotebook } from '../notebooks/notebook';
import { accessOf } from '../notebooks/notebook';
import type { Run } from '../runs/run';
import { CellPresenter } from './cellPresenter';
import type { IPage } from '../tools/services';
import type { RunReport } from './runReport';

const REFRESH_MS = 2000;

/** Makes `call` report on `run`, in pending results and with its figures. */
export async function reportOn(
  run: Run,
  notebook: INotebook | undefined,
  call: ICall,
  page: IPage,
  ownCode = ''
): Promise<RunReport> {
  const [presenter, { RunReport }] = await Promise.all([
    CellPresenter.of(notebook, page),
    import('./runReport')
  ]);
  presenter.ownCode = ownCode;
  presenter.sendsImages = call.takesImages;
  let known: readonly ICell[] | undefined;
  let byId = new Map<string, ICell>();
  const isHidden = (id: string): boolean => {
    const live = notebook && page.latest.of(notebook);
    if (live?.cells !== known) {
      known = live?.cells;
      byId = new Map(known?.map(cell => [cell.id, cell]));
    }
    return !!live && accessOf(live, byId.get(id)) === 'none';
  };
  const report = new RunReport(run, presenter, call.budget, isHidden);
  const refresh = async (): Promise<true> => {
    if (notebook) {
      await page.latest.refresh(notebook, call.entry.path ?? notebook.path);
    }
    return true;
  };
  // While the levels are unknown, so is what may be shown.
  call.progress = async () =>
    (await within(refresh(), REFRESH_MS).catch(() => false))
      ? report.progress()
      : {};
  call.figures = () => report.figures();
  return report;
}
