import type { DocumentRegistry } from '@jupyterlab/docregistry';
import { Context } from '@jupyterlab/docregistry';
import type { ServiceManager } from '@jupyterlab/services';

import { within } from '../../../engine/core/async';
import { ToolError } from '../../../engine/core/errors';
import type { IRoom } from '../../../engine/ports/windows';
import type { OpenDocuments } from './openDocuments';
import { withoutErrorDialog } from '../dialogs/withoutErrorDialog';
import { storageError } from '../../../engine/storage/storageErrors';

const WIDGET_FACTORIES = { notebook: 'Notebook', text: 'Editor' };
const JOIN_MS = 60_000;

type Kind = keyof typeof WIDGET_FACTORIES;

/**
 * With jupyter-collaboration, a document that is open in no tab of this browser
 * may be open in someone else's. Its live copy is then the server's room.
 */
export class SharedRooms {
  constructor(
    private _manager: ServiceManager.IManager,
    private _registry: DocumentRegistry,
    private _open: OpenDocuments
  ) {}

  has(path: string, kind: Kind): boolean {
    const contentProviderId = this._providerOf(kind);
    return !!this._manager.contents.getSharedModelFactory(path, {
      contentProviderId
    })?.collaborative;
  }

  /** Joins the room, with no widget and no kernel. */
  async join(path: string, kind: Kind): Promise<Omit<IRoom, 'documents'>> {
    const context = new Context({
      manager: this._manager,
      factory: this._registry.getModelFactory(kind)!,
      path,
      contentProviderId: this._providerOf(kind),
      kernelPreference: {
        shouldStart: false,
        canStart: false,
        shouldReuse: false
      }
    });
    const leave = (): void => {
      // Providers are kept by path, so ours would take along one opened meanwhile.
      const opened = this._open.at(path).at(0)?.context;
      if (opened) {
        opened.disposed.connect(() => context.dispose());
      } else {
        context.dispose();
      }
    };
    try {
      const joined = withoutErrorDialog(() => context.initialize(false)).then(
        () => true,
        error => Promise.reject(storageError(error, path, 'read'))
      );
      if (!(await within(joined, JOIN_MS))) {
        throw new ToolError(
          'SERVER_ERROR',
          `The shared copy of "${path}" did not load. Try again.`
        );
      }
      return { document: this._open.add(context, true).describe(), leave };
    } catch (error) {
      leave();
      throw error;
    }
  }

  private _providerOf(kind: Kind): string | undefined {
    return this._registry.getWidgetFactory(WIDGET_FACTORIES[kind])
      ?.contentProviderId;
  }
}
