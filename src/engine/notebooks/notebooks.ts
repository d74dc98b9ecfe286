import type { IDocumentWidget } from '@jupyterlab/docregistry';
import type { NotebookPanel } from '@jupyterlab/notebook';

import { invalid, ToolError } from '../core/errors';
import { isNotebookPath, moveKeys } from '../core/paths';
import type { OtherNames } from '../guardrails/otherNames';
import { CellIds } from './cellIds';
import { idMemory } from './idMemory';
import type { IDocumentJob, LiveCopies } from '../documents/holders';
import type { INotebook } from './notebook';
import { accessOf } from './notebook';
import { fetchNotebook } from './notebookFile';
import type { OpenDocument } from '../../hosts/page/documents/openDocument';
import type { NotebookContext } from '../../hosts/page/documents/openNotebook';
import { OpenNotebook } from '../../hosts/page/documents/openNotebook';
import type { Storage } from '../storage/storage';
import type { IStored } from '../storage/storedCache';
import { StoredCache } from '../storage/storedCache';
import { StoredNotebook } from './storedNotebook';

export interface IChanged<T> {
  value: T;
  notebook: INotebook;
  saved: boolean;
}

/** Reads and changes notebooks wherever their live copy is. */
export class Notebooks {
  constructor(
    private _copies: LiveCopies,
    private _storage: Storage,
    private _scope: string,
    private _names: OtherNames
  ) {}

  /** The notebook as an agent may have it: a hidden one is not found. */
  async read(path: string, mayLag = false): Promise<INotebook> {
    const notebook = assertVisible(await this.readAsOwner(path, mayLag));
    if (!isNotebookPath(path)) {
      const levels = [undefined, ...notebook.cells].map(cell =>
        accessOf(notebook, cell)
      );
      await this._names.assertLevels(path, levels);
    }
    return notebook;
  }

  /** Like `read`, but after the edits that arrived earlier. */
  async readInTurn(path: string): Promise<INotebook> {
    await this._copies.changesDone(path);
    return this.read(path);
  }

  readAsOwner(path: string, mayLag = false): Promise<INotebook> {
    return this._copies.read<INotebook>(path, {
      ...this._job(path),
      mayLag,
      open: document => this._lasting(document),
      stored: async () => (await this._load(path)).value
    });
  }

  /** Runs `change` on the live copy, and saves that if it is the stored file. */
  async change<T>(
    path: string,
    change: (notebook: INotebook) => T
  ): Promise<IChanged<T>> {
    if (!isNotebookPath(path)) {
      await this.read(path);
    }
    return this._copies.change<IChanged<T>>(path, {
      ...this._job(path),
      open: async document => {
        const value = change(this.of(document));
        if (document.visiting) {
          await document.save();
        }
        return {
          value,
          notebook: this._lasting(document),
          saved: document.visiting
        };
      },
      stored: async () => {
        const { stat, value: loaded, cached } = await this._load(path);
        const notebook = loaded.copy();
        const value = change(notebook);
        if (notebook.modified) {
          const written = await this._storage.replace(
            path,
            stat,
            { type: 'notebook', format: 'json', content: notebook.toJSON() },
            cached
          );
          notebook.ids.remember(notebook.cells, written.last_modified);
          this._cache.set(path, written, notebook);
        }
        return { value, notebook, saved: true };
      }
    });
  }

  /** Saves an open notebook with `save`. A closed one is saved already, and gives false. */
  async save(path: string, save: () => Promise<unknown>): Promise<boolean> {
    if (!isNotebookPath(path)) {
      await this.read(path);
    }
    return this._copies.change(path, {
      ...this._job(path),
      open: async document => {
        assertVisible(this.of(document));
        await document.assertSavable();
        await document.save(save);
        return true;
      },
      stored: async () => {
        assertVisible((await this._load(path)).value);
        return false;
      }
    });
  }

  /** The notebook of an open document that has loaded. */
  of(document: OpenDocument): OpenNotebook {
    const notebook =
      this._opened.get(document) ??
      new OpenNotebook(
        document.context as NotebookContext,
        this.idsOf(document.context.path),
        () => [...document.widgets].filter(isPanel)
      );
    this._opened.set(document, notebook);
    return notebook;
  }

  openHere(path: string): OpenNotebook | undefined {
    const document = this._copies.openHere(path, 'notebook');
    return document?.context.isReady ? this.of(document) : undefined;
  }

  idsOf(path: string): CellIds {
    const ids = this._ids.get(path) ?? new CellIds(idMemory(this._scope, path));
    this._ids.set(path, ids);
    return ids;
  }

  /** Whether an agent may hold ids of this notebook's cells. */
  knows(path: string): boolean {
    return this._ids.has(path);
  }

  rename(oldPath: string, newPath: string): void {
    moveKeys(this._ids, oldPath, newPath);
  }

  private _job(path: string): Pick<IDocumentJob<unknown>, 'kind' | 'check'> {
    return { kind: 'notebook', check: () => this._load(path) };
  }

  /** The notebook of a document, in a form that outlasts a visit to its room. */
  private _lasting(document: OpenDocument): INotebook {
    const notebook = this.of(document);
    if (!document.visiting) {
      return notebook;
    }
    const { model, contentsModel, path } = notebook.context;
    const version = contentsModel?.last_modified ?? '';
    notebook.ids.remember(notebook.cells, version);
    return StoredNotebook.load(
      path,
      model.sharedModel.toJSON(),
      notebook.ids,
      version
    );
  }

  private async _load(path: string): Promise<IStored<StoredNotebook>> {
    const stat = await this._storage.statDocument(path);
    if (stat.type !== 'notebook' && !isNotebookPath(path)) {
      throw invalid(
        `"${path}" is not a notebook. Use read_file and write_file.`
      );
    }
    return this._cache.get(path, stat, async () => {
      const json = await fetchNotebook(this._storage, path);
      const ids = this.idsOf(path);
      return StoredNotebook.load(path, json, ids, stat.last_modified);
    });
  }

  private _cache = new StoredCache<StoredNotebook>();
  private _ids = new Map<string, CellIds>();
  private _opened = new WeakMap<OpenDocument, OpenNotebook>();
}

export function assertVisible(notebook: INotebook): INotebook {
  if (accessOf(notebook) === 'none') {
    throw new ToolError(
      'NOT_FOUND',
      `No notebook "${notebook.path}" is available. list_directory shows others.`
    );
  }
  return notebook;
}

function isPanel(widget: IDocumentWidget): widget is NotebookPanel {
  return widget.hasClass('jp-NotebookPanel');
}
