import type { ICall } from '../activity/call';
import type { INotebook } from '../documents/notebook';
import { accessOf } from '../documents/notebook';
import type { Run } from '../kernels/run';
import { CellPresenter } from './cellPresenter';
import type { IPage } from './page';
import { RunReport } from './runReport';

/** Makes `call` report on `run`, in pending results and with its figures. */
export async function reportOn(
  run: Run,
  notebook: INotebook | undefined,
  call: ICall,
  page: IPage,
  ownCode = ''
): Promise<RunReport> {
  const presenter = await CellPresenter.of(notebook, page);
  presenter.ownCode = ownCode;
  presenter.sendsImages = call.takesImages;
  const isVisible = (id: string): boolean =>
    !!notebook?.cells.some(
      cell => cell.id === id && accessOf(notebook, cell) !== 'none'
    );
  const report = new RunReport(run, presenter, call.budget, isVisible);
  call.progress = () => report.progress();
  call.figures = () => report.figures();
  return report;
}
