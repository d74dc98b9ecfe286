import type * as nbformat from '@jupyterlab/nbformat';

import type { Fields } from '../core/errors';
import { ignore } from '../core/errors';
import { ACCESS_KEY } from '../guardrails/access';
import type { TabChannel } from '../../hosts/page/tabs/channel';
import type { Claims } from '../../hosts/page/tabs/claims';
import { JsonCell } from './cell';
import type { CellIds } from './cellIds';
import type { INotebookView } from './notebook';
import { accessOf } from './notebook';
import type { Notebooks } from './notebooks';
import { OpenNotebook } from '../../hosts/page/documents/openNotebook';

const TOPIC = 'sources';
const ANSWER_MS = 10_000;

interface ISourcesAndLevels {
  metadata: Fields;
  cells: nbformat.ICell[];
}

/**
 * What has become of a closed notebook since its run began. The owner may have
 * opened it here or in another tab, and changed or restricted its cells.
 */
export class LatestCopies {
  constructor(
    private _notebooks: Notebooks,
    private _claims: Claims,
    private _channel: TabChannel
  ) {
    _channel.serve(TOPIC, async (path: string) =>
      sourcesAndLevels(await _notebooks.readAsOwner(path))
    );
  }

  /** Its model in this page, or else what `refresh` last found. */
  of(notebook: INotebookView): INotebookView {
    const found = this._found.get(notebook) ?? notebook;
    return this._notebooks.openHere(found.path) ?? found;
  }

  /** `path` is where the notebook is now. A file that has gone changes nothing. */
  async refresh(notebook: INotebookView, path: string): Promise<void> {
    if (notebook instanceof OpenNotebook) {
      return;
    }
    const tab = await this._claims.holderOf(path);
    const found = await (
      tab
        ? this._fromTab(tab, path, notebook.ids)
        : this._notebooks
            .readAsOwner(path, true)
            .then(stored => withLevelsOf(stored, notebook))
    ).catch(ignore('NOT_FOUND'));
    if (found) {
      this._found.set(notebook, found);
    }
  }

  private async _fromTab(
    tab: string,
    path: string,
    ids: CellIds
  ): Promise<INotebookView> {
    const { cells, metadata } = await this._channel.request<ISourcesAndLevels>(
      tab,
      TOPIC,
      path,
      ANSWER_MS
    );
    return {
      path,
      ids,
      cells: cells.map(json => new JsonCell(json.id as string, json)),
      metadata: key => metadata[key]
    };
  }

  private _found = new WeakMap<INotebookView, INotebookView>();
}

/** A rewrite from outside does not stop the run; its outputs just find no place. */
function withLevelsOf(
  stored: INotebookView,
  { cells }: INotebookView
): INotebookView {
  const restricted = new Map(
    stored.cells
      .filter(cell => accessOf(stored, cell) !== 'write')
      .map(cell => [cell.id, cell])
  );
  return {
    path: stored.path,
    ids: stored.ids,
    cells: cells.map(cell => restricted.get(cell.id) ?? cell),
    metadata: key => stored.metadata(key)
  };
}

function sourcesAndLevels(notebook: INotebookView): ISourcesAndLevels {
  const levelIn = (holder: Pick<INotebookView, 'metadata'>): Fields => ({
    [ACCESS_KEY]: holder.metadata(ACCESS_KEY)
  });
  return {
    metadata: levelIn(notebook),
    cells: notebook.cells.map(
      cell =>
        ({
          id: cell.id,
          cell_type: cell.type,
          source: cell.source,
          metadata: levelIn(cell)
        }) as nbformat.ICell
    )
  };
}
