import type { ActivityState } from '../activity/activityState';
import { within } from '../core/async';
import type { Fields } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import type { TextFiles } from '../documents/textFiles';
import type { Kernels } from '../kernels/kernels';
import type { INotebook } from '../notebooks/notebook';
import { accessOf, visibleCells } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { ICall } from '../ports/call';
import type { IOpenDocument } from '../ports/documents';
import type { IFocus, IPageInfo, IWindow } from '../ports/window';
import type { IWindows } from '../ports/windows';

/** The rest of the context is worth having while the server or another tab is away. */
const PART_MS = 3000;
/** A tab that is this slow is frozen, and so not where the user is. */
const OTHER_WINDOW_MS = 500;

const ONE_DOCUMENT =
  'This page shows one document. The tools reach every other one by path, with no need to open it.';

export interface IContextParts {
  activity: ActivityState;
  kernels: Kernels;
  notebooks: Notebooks;
  textFiles: TextFiles;
  windows: IWindows;
}

/** What `get_context` says of pages, documents and kernels. */
export class Context {
  constructor(private _parts: IContextParts) {}

  async describe(call: ICall): Promise<Fields> {
    const { kernels } = this._parts;
    const [page, running, sessions, specs] = await Promise.all([
      this._page(call),
      ifPossible(kernels.running()),
      ifPossible(kernels.sessions()),
      ifPossible(kernels.specs.list())
    ]);
    return {
      ...page,
      kernels: running?.map(kernel => ({
        ...kernel,
        notebookPath: sessions?.find(
          ({ kernelId, isNotebook }) => kernelId === kernel.id && isNotebook
        )?.path
      })),
      kernelspecs: specs?.map(({ name, language }) => ({ name, language }))
    };
  }

  private async _page({ window }: ICall): Promise<Fields> {
    const { notebooks, windows } = this._parts;
    const [info, all] = await Promise.all([
      window?.view.info(),
      windows.documents()
    ]);
    const own = all.filter(({ windowId }) => windowId === window?.id);
    const read = await Promise.all(
      own.map(async ({ kind, loading, path }) =>
        kind === 'notebook' && !loading
          ? ifPossible(notebooks.readAsOwner(path))
          : undefined
      )
    );
    const user = await this._usersWindow(all, window, info);
    const here = user?.id === window?.id;
    const elsewhere = all.filter(({ path }) => !own.some(o => o.path === path));
    return {
      app: info && { name: info.name, version: info.version },
      note: info?.showsOneDocument ? ONE_DOCUMENT : undefined,
      documents: [
        ...own.map((open, i) =>
          this._document(open, info?.dirty[open.id], read[i])
        ),
        ...elsewhere.map(({ path, edited }) => ({
          path,
          dirty: edited,
          otherTab: true
        }))
      ],
      ...(user && here && (await this._focus(user, read))),
      ...(user && !here && (await ifPossible(this._focusElsewhere(user))))
    };
  }

  /** Of the windows that show a document, the one that the user touched last. */
  private async _usersWindow(
    documents: IOpenDocument[],
    own?: IWindow,
    ownInfo?: IPageInfo
  ): Promise<IWindow | undefined> {
    const ids = new Set(documents.map(({ windowId }) => windowId));
    const candidates = await Promise.all(
      [...ids].map(async id => {
        const isOwn = id === own?.id;
        const window = isOwn ? own : this._parts.windows.get(id);
        const info = isOwn
          ? ownInfo
          : await ifPossible(window.view.info(), OTHER_WINDOW_MS);
        const idleMs = info?.idleMs ?? Number.MAX_SAFE_INTEGER;
        return info ? [{ window, idleMs, isOwn }] : [];
      })
    );
    return candidates
      .flat()
      .sort((a, b) => a.idleMs - b.idleMs || Number(b.isOwn) - Number(a.isOwn))
      .at(0)?.window;
  }

  private async _focusElsewhere(window: IWindow): Promise<Fields> {
    const focus = await window.view.focus();
    const read = focus?.isNotebook
      ? [await ifPossible(this._parts.notebooks.readAsOwner(focus.path))]
      : [];
    return this._focus(window, read);
  }

  /** A window knows the ids of a notebook's cells only once that has been `read`. */
  private async _focus(
    window: IWindow,
    read: (INotebook | undefined)[]
  ): Promise<Fields> {
    const focus = await this._allowed(await window.view.focus());
    const notebook = read.find(each => each?.path === focus?.path);
    return focus ? describeFocus(focus, notebook) : {};
  }

  /** Only the path of a document that stands for a restricted notebook. */
  private async _allowed(focus?: IFocus): Promise<IFocus | undefined> {
    if (!focus || isNotebookPath(focus.path)) {
      return focus;
    }
    const { path, isNotebook } = focus;
    const reader = isNotebook ? this._parts.notebooks : this._parts.textFiles;
    const read = await ifPossible<unknown>(reader.read(path));
    return read === undefined ? { path, isNotebook } : focus;
  }

  private _document(
    { path, kind: type, loading }: IOpenDocument,
    dirty?: boolean,
    notebook?: INotebook
  ): Fields {
    if (!notebook) {
      return { path, type, dirty, loading: loading || undefined };
    }
    if (accessOf(notebook) === 'none') {
      return { path, type };
    }
    const { lastRun } = this._parts.activity.notebook(path);
    const cellId = shownId(notebook, lastRun?.cellId);
    return {
      path,
      type,
      dirty,
      cellCount: notebook.cells.length,
      readOnly: accessOf(notebook) === 'read' || undefined,
      lastRun: cellId && { cellId, status: lastRun?.status }
    };
  }
}

function ifPossible<T>(
  promise: Promise<T>,
  ms = PART_MS
): Promise<T | undefined> {
  return within(promise, ms).catch(() => undefined);
}

/** Leaves out whatever is in a hidden cell, or might be. */
function describeFocus(focus: IFocus, notebook?: INotebook): Fields {
  const { path, editor, output } = focus;
  if (!focus.isNotebook || !notebook) {
    // A notebook's raw text would show its hidden cells.
    const isText = !focus.isNotebook && !isNotebookPath(path);
    return { currentEditor: { path, ...(isText && editor) } };
  }
  const visible = new Set(visibleCells(notebook).map(({ cell }) => cell.id));
  const shown = (id = ''): string | undefined =>
    visible.has(id) ? notebook.ids.shorten(id) : undefined;
  const cellId = shown(focus.cellId);
  const selected = focus.selectedCellIds?.flatMap(id => shown(id) ?? []);
  // A traceback or a warning can quote a hidden cell.
  const mayQuote = output?.isError && visible.size < notebook.cells.length;
  const outputId = mayQuote ? undefined : shown(output?.cellId);
  return {
    currentEditor: {
      path,
      cellId,
      selectedCellIds: selected?.length ? selected : undefined,
      ...(cellId && editor)
    },
    outputSelection: outputId && { path, cellId: outputId, text: output?.text }
  };
}

function shownId(notebook: INotebook, id?: string): string | undefined {
  const cell = notebook.cells.find(each => each.id === id);
  return cell && accessOf(notebook, cell) !== 'none'
    ? notebook.ids.shorten(cell.id)
    : undefined;
}
