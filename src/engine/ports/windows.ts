import type { ActivityUpdate } from '../activity/activityState';
import { ToolError } from '../core/errors';
import type { IDocuments, IOpenDocument } from './documents';
import type { IWindow } from './window';

/** A window had gone before it began a request, which so had no effect. */
export class WindowGone extends ToolError {
  constructor() {
    super(
      'SERVER_ERROR',
      'The browser tab that this call needs was closed or reloaded. Read the document before you repeat the call.'
    );
  }
}

/** A window did not begin a request in time, and now never will. */
export class WindowFrozen extends ToolError {
  constructor() {
    super(
      'SERVER_ERROR',
      'The browser tab that holds this document is frozen or busy, and did not take the call. Ask the user to show or close that tab, then read the document before you repeat the call.'
    );
  }
}

/** A collaboration room that has been joined for one job. */
export interface IRoom {
  document: IOpenDocument;
  documents: IDocuments;
  leave(): void;
}

/** The user's pages: none, one or many. They come and go at any moment. */
export interface IWindows {
  /** Every window's documents follow a rename, not only those of the window that made it. */
  readonly followRenames?: boolean;
  /** Calls to one that has gone, or is frozen, fail with `SERVER_ERROR`. */
  get(windowId: string): IWindow;
  /** Includes those of a frozen window. */
  documents(): Promise<IOpenDocument[]>;
  /** In JupyterLite a kernel lives in its page. `key` is its id, or its notebook's path. */
  kernels(): Promise<{ windowId: string; key: string }[]>;
  /** Sends what agents have done to every window. */
  publish(updates: ActivityUpdate[]): void;
  /** With jupyter-collaboration, someone else's browser may have any document open. */
  hasRoom(path: string, kind: 'notebook' | 'text'): boolean;
  joinRoom(path: string, kind: 'notebook' | 'text'): Promise<IRoom>;
}
