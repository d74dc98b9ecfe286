import type { Claims } from '../../hosts/page/tabs/claims';
import type { TabChannel } from '../../hosts/page/tabs/channel';
import { ignore } from '../core/errors';
import { hashText } from '../core/text';
import type { IExecution, INotebook } from '../notebooks/notebook';
import { accessOf } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';

const TOPIC = 'outputs';
const DELIVERY_MS = 60_000;

export interface ICellOutputs extends IExecution {
  cellId: string;
  index: number;
  /** Of the source that ran. */
  sourceHash: string;
  /** A later cell updated a display; that is void once the cell has run again. */
  isUpdate?: boolean;
}

export interface IDelivery {
  /** The cells that took their outputs; the others have changed or gone. */
  placed: string[];
  saved: boolean;
}

/**
 * Puts the outputs of a closed notebook's run into its live copy, which by
 * then may be a rewritten file, a model here, or a model in another tab.
 */
export class RunOutputs {
  constructor(
    private _notebooks: Notebooks,
    private _claims: Claims,
    private _channel: TabChannel
  ) {
    _channel.serve(TOPIC, (body: { path: string; cells: ICellOutputs[] }) =>
      this._deliverHere(body.path, body.cells)
    );
  }

  async deliver(path: string, cells: ICellOutputs[]): Promise<IDelivery> {
    const send = async (): Promise<IDelivery> => {
      const tab = await this._claims.holderOf(path);
      return tab
        ? this._channel.request(tab, TOPIC, { path, cells }, DELIVERY_MS)
        : this._deliverHere(path, cells);
    };
    // A conflict means that the live copy moved just then, so look again.
    return (await send().catch(ignore('CONFLICT'))) ?? send();
  }

  private async _deliverHere(
    path: string,
    cells: ICellOutputs[]
  ): Promise<IDelivery> {
    const { value, saved } = await this._notebooks.change(path, notebook =>
      cells.filter(outputs => place(notebook, outputs))
    );
    return { placed: value.map(({ cellId }) => cellId), saved };
  }
}

function place(notebook: INotebook, outputs: ICellOutputs): boolean {
  const { cells } = notebook;
  const named =
    cells[outputs.index]?.id === outputs.cellId
      ? outputs.index
      : cells.findIndex(cell => cell.id === outputs.cellId);
  // Another tab has other ids for a notebook whose format stores none.
  const index = named >= 0 ? named : outputs.index;
  const fits =
    cells[index]?.type === 'code' &&
    hashText(cells[index].source) === outputs.sourceHash &&
    accessOf(notebook, cells[index]) === 'write' &&
    (!outputs.isUpdate ||
      cells[index].executionCount === outputs.executionCount);
  if (fits) {
    notebook.setExecution(index, outputs);
  }
  return fits;
}
