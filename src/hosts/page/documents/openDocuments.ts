import type { IDocumentWidget } from '@jupyterlab/docregistry';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { IDocumentServices } from './openDocument';
import { OpenDocument } from './openDocument';
import type { OpenNotebook } from './openNotebook';

/** The documents that are open in this page. */
export class OpenDocuments {
  constructor(private _services: IDocumentServices) {}

  get added(): ISignal<this, OpenDocument> {
    return this._added;
  }

  get all(): OpenDocument[] {
    return [...this._documents.values()].filter(each => !each.visiting);
  }

  byId(id: string): OpenDocument | undefined {
    return this._documents.get(id);
  }

  /** More than one when a file is open as, say, a notebook and as text. */
  at(path: string): OpenDocument[] {
    return this.all.filter(({ context }) => context.path === path);
  }

  /** The notebook at a path, once it has loaded. */
  notebookAt(path: string): OpenNotebook | undefined {
    return this.at(path).find(each => each.notebook)?.notebook;
  }

  track(widget: IDocumentWidget): void {
    const { context } = widget;
    const known = this.all.find(each => each.context === context);
    const document = known ?? this.add(context);
    if (!document.widgets.has(widget)) {
      document.widgets.add(widget);
      widget.disposed.connect(() => document.widgets.delete(widget));
    }
    if (!known) {
      this._added.emit(document);
    }
  }

  add(context: OpenDocument['context'], visiting = false): OpenDocument {
    const document = new OpenDocument(context, this._services, visiting);
    this._documents.set(document.id, document);
    context.disposed.connect(() => this._documents.delete(document.id));
    return document;
  }

  private _added = new Signal<this, OpenDocument>(this);
  private _documents = new Map<string, OpenDocument>();
}
