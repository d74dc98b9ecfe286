import type { IDocumentWidget } from '@jupyterlab/docregistry';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { IDocumentServices } from './openDocument';
import { OpenDocument } from './openDocument';

/** The documents that are open in this page. */
export class OpenDocuments {
  constructor(private _services: IDocumentServices) {}

  get added(): ISignal<this, OpenDocument> {
    return this._added;
  }

  get all(): OpenDocument[] {
    return [...this._documents];
  }

  /** More than one when a file is open as, say, a notebook and as text. */
  at(path: string): OpenDocument[] {
    return this.all.filter(({ context }) => context.path === path);
  }

  track(widget: IDocumentWidget): void {
    const { context } = widget;
    const known = this.all.find(each => each.context === context);
    const document = known ?? new OpenDocument(context, this._services);
    if (!document.widgets.has(widget)) {
      document.widgets.add(widget);
      widget.disposed.connect(() => document.widgets.delete(widget));
    }
    if (!known) {
      this._documents.add(document);
      context.disposed.connect(() => this._documents.delete(document));
      this._added.emit(document);
    }
  }

  private _added = new Signal<this, OpenDocument>(this);
  private _documents = new Set<OpenDocument>();
}
