import type { Fields } from '../../engine/core/errors';
import { ToolError } from '../../engine/core/errors';
import { isNotebookPath, movedPath } from '../../engine/core/paths';
import { AI_COMMANDS } from '../../engine/guardrails/actions';
import type { IDocuments } from '../../engine/ports/documents';
import type {
  IDialog,
  IFocus,
  IView,
  IWindow,
  WindowCall
} from '../../engine/ports/window';
import type { IDocumentPlace } from './document';
import { MemoryDocument } from './document';
import type { KernelServer } from './kernels';
import { MemoryKernels } from './kernels';
import { MemoryNotebook } from './notebook';

type Handler = (args: Fields, callId: string) => unknown;

/** A page, with a user for a test to play. `port` is what the engine gets of it. */
export class MemoryWindow {
  constructor(
    private _place: IDocumentPlace,
    server: KernelServer
  ) {
    this.kernels = new MemoryKernels(
      server,
      event => _place.notify(event),
      path => this._notebookAt(path)
    );
    this.port = this._port();
    this._addFileCommands();
  }

  readonly kernels: MemoryKernels;
  readonly port: IWindow;
  readonly commands = new Map<string, Handler>();
  /** Tools that only this page knows. */
  readonly tools = new Map<
    string,
    { prepare(input: unknown): WindowCall; run?: Handler }
  >();
  /** `answer` gets the index of the button, or nothing for Escape. */
  readonly dialogs = new Map<IDialog, (button?: number) => void>();
  focus?: IFocus;
  idleMs?: number;
  /** JupyterLab's setting. No timer saves here. */
  autosave = true;
  /** A frozen page takes no request. */
  isFrozen = false;
  isClosed = false;

  get id(): string {
    return this._place.windowId;
  }

  get documents(): MemoryDocument[] {
    return this._documents.filter(each => !each.isClosed);
  }

  openNotebook(path: string, { kernel = true } = {}): MemoryNotebook {
    const notebook = new MemoryNotebook(path, this._place);
    const { server } = this.kernels;
    const spec = notebook.model.shared.getMetadata('kernelspec') as
      { name?: string } | undefined;
    const running =
      server.at(path) ??
      (kernel && server.start(spec?.name ?? 'python3', path));
    if (running) {
      this.kernels.watch(running, notebook);
    }
    this._documents = [...this.documents, notebook];
    this._place.notify({ type: 'changed', path });
    return notebook;
  }

  openText(path: string): MemoryDocument {
    const document = new MemoryDocument(path, this._place);
    this._documents = [...this.documents, document];
    return document;
  }

  /** As the user does in the file browser. */
  rename(oldPath: string, newPath: string): void {
    this._place.storage.move(oldPath, newPath);
    for (const document of this.documents) {
      const path = movedPath(document.path, oldPath, newPath);
      if (path !== document.path) {
        void this.kernels.move(document.path, path);
        document.path = path;
      }
    }
    this._place.notify({ type: 'renamed', oldPath, newPath });
  }

  private _notebookAt(path: string): MemoryNotebook | undefined {
    return this.documents.find(
      (each): each is MemoryNotebook =>
        each.path === path && each instanceof MemoryNotebook
    );
  }

  private _port(): IWindow {
    return {
      id: this.id,
      kernels: this.kernels,
      documents: this._documentsPort(),
      view: this._viewPort(),
      commands: {
        has: async id => this.commands.has(id),
        list: async () => [...this.commands.keys()].map(id => ({ id })),
        argumentsOf: async () => undefined,
        waitForPause: async () => undefined,
        run: async (id, args, callId) => ({
          result: await this.commands.get(id)!(args, callId)
        })
      },
      dialogs: {
        list: async () => [...this.dialogs.keys()],
        answer: async (id, button) => {
          const [dialog, answer] =
            [...this.dialogs].find(([each]) => each.id === id) ?? [];
          answer?.(button);
          return !!dialog && this.dialogs.delete(dialog);
        }
      },
      tools: {
        names: async () => [...this.tools.keys()],
        prepare: async (name, input) => this.tools.get(name)?.prepare(input),
        run: async (name, args, { id }) =>
          (await this.tools.get(name)!.run!(args, id)) as Fields
      }
    };
  }

  private _documentsPort(): IDocuments {
    const byId = (id: string): MemoryDocument | undefined =>
      this.documents.find(each => each.id === id);
    const notebook = (id: string): MemoryNotebook | undefined =>
      byId(id) as MemoryNotebook | undefined;
    return {
      readNotebook: async (id, since) => {
        const found = notebook(id);
        return (
          found && {
            ...found.model.deltaSince(since),
            typingIn: found.typingIn
          }
        );
      },
      readCells: async (id, cellIds) => notebook(id)?.model.wholeCells(cellIds),
      nameCells: async (id, newIds) => notebook(id)?.model.name(newIds),
      prepareChange: async () => undefined,
      updateNotebook: async (id, update) => !!notebook(id)?.update(update),
      readText: async id => byId(id)?.text,
      writeText: async (id, before, after) => {
        const document = byId(id);
        if (document?.text !== before) {
          return false;
        }
        document.text = after;
        return true;
      },
      assertSavable: async id => byId(id)?.assertSavable(),
      save: async id => stillOpen(byId(id)).save(),
      autosave: async id => stillOpen(notebook(id)).autosave(this.autosave),
      readStored: async (id, stat) => byId(id)?.readStored(stat),
      followNotebook: async (id, update) =>
        !!notebook(id)?.followNotebook(update),
      followText: async (id, update) => !!byId(id)?.followText(update)
    };
  }

  private _viewPort(): IView {
    return {
      info: async () => ({
        name: 'Memory',
        version: '0',
        showsOneDocument: false,
        idleMs: this.idleMs,
        dirty: Object.fromEntries(
          this.documents.map(({ id, edited }) => [id, edited])
        )
      }),
      focus: async () => this.focus,
      open: async ({ path, kernel }) => {
        if (this.documents.some(each => each.path === path)) {
          return {};
        }
        if (isNotebookPath(path)) {
          this.openNotebook(path, { kernel: kernel === 'start' });
        } else {
          this.openText(path);
        }
        return {};
      },
      showCell: async ({ cellId }) => ({ selector: `#${cellId}` }),
      draw: async figures => ({
        images: figures.flatMap(({ data }) =>
          typeof data['image/png'] === 'string'
            ? { mimeType: 'image/png', data: data['image/png'] }
            : []
        ),
        omitted: []
      })
    };
  }

  /** Those of jupyterlab-ai-commands that the engine checks. */
  private _addFileCommands(): void {
    const { storage } = this._place;
    const { server } = this.kernels;
    const commands: Record<string, (args: Record<string, string>) => unknown> =
      {
        'rename-file': args => this.rename(args.oldPath, args.newPath),
        'copy-file': args =>
          storage.copy(args.sourcePath, args.destinationPath),
        'delete-file': args => storage.remove(args.filePath),
        'start-kernel': args => ({
          kernelId: server.start(args.kernelName ?? 'python3').id
        }),
        'shutdown-kernel': args =>
          server.running.find(({ id }) => id === args.kernelId)?.shutDown()
      };
    for (const [name, run] of Object.entries(commands)) {
      this.commands.set(AI_COMMANDS + name, args => ({
        success: true,
        ...(run(args as Record<string, string>) as Fields)
      }));
    }
  }

  private _documents: MemoryDocument[] = [];
}

function stillOpen<T>(document?: T): T {
  if (!document) {
    throw new ToolError(
      'ABORTED',
      'The user closed the document before this call saved it.'
    );
  }
  return document;
}
