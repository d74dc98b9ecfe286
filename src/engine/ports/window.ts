import type * as nbformat from '@jupyterlab/nbformat';

import type { Fields } from '../core/errors';
import type { IDialogDescription } from '../guardrails/dialogs';
import type { IDocuments } from './documents';
import type { IKernels } from './kernels';

/**
 * One Jupyter page. It does only what needs a page. Every method is asynchronous,
 * and plain JSON goes in and out, so it works alike by direct call and from afar.
 */
export interface IWindow {
  readonly id: string;
  readonly documents: IDocuments;
  readonly kernels: IKernels;
  readonly commands: ICommands;
  readonly dialogs: IDialogs;
  readonly tools: IWindowTools;
  readonly view: IView;
}

export interface ICommandInfo {
  id: string;
  label?: string;
  caption?: string;
}

/** Jupyter's commands. The engine has checked each one that it asks to run. */
export interface ICommands {
  has(id: string): Promise<boolean>;
  list(): Promise<ICommandInfo[]>;
  /** The JSON Schema that a command gives for its arguments, if it has any. */
  argumentsOf(id: string): Promise<Fields | undefined>;
  /** Waits out the user's last key, and throws `CONFLICT` if they go on typing. */
  waitForPause(id: string): Promise<void>;
  /** Resolves once the dialogs that it opens have closed too. */
  run(
    id: string,
    args: Fields,
    callId: string
  ): Promise<IShown & { result: unknown }>;
}

export interface IDialog extends IDialogDescription {
  id: string;
  /** The call that opened it. */
  callId?: string;
  body?: string;
}

export interface IDialogs {
  list(): Promise<IDialog[]>;
  /** With no `button` it is dismissed. Gives false if it has closed or been changed meanwhile. */
  answer(id: string, button?: number): Promise<boolean>;
}

/** A call of a tool that only the page knows, with its arguments checked. */
export type WindowCall = { args: Fields } & (
  | { type: 'command'; id: string }
  | { type: 'extension'; readOnly: boolean; runsCode: boolean }
);

/** The tools that the `tools` setting and other extensions add to a page. */
export interface IWindowTools {
  names(): Promise<string[]>;
  /** Gives nothing for another name. Throws `INVALID_ARGUMENT`. */
  prepare(name: string, input: unknown): Promise<WindowCall | undefined>;
  /** Runs another extension's tool. */
  run(
    name: string,
    args: Fields,
    call: { id: string; agent: string }
  ): Promise<Fields>;
}

export interface IPageInfo {
  name: string;
  version: string;
  showsOneDocument: boolean;
  /** How long ago the user last used this page, if ever. Browsers' clocks can differ. */
  idleMs?: number;
  /** What JupyterLab shows as unsaved, by document id. */
  dirty: Record<string, boolean>;
}

/** Where the user is, and what they have selected. Hidden cells are included. */
export interface IFocus {
  path: string;
  isNotebook: boolean;
  cellId?: string;
  selectedCellIds?: string[];
  editor?: { cursor: { line: number; column: number }; selection?: string };
  output?: { cellId: string; text: string; isError: boolean };
}

export interface IOpenRequest {
  path: string;
  cellId?: string;
  background?: boolean;
  /** `pick`: the notebook names no installed kernel, so Jupyter would ask. */
  kernel: 'start' | 'pick' | 'forbidden';
  /** Absent when the user asks, whose typing then holds nothing back. */
  callId?: string;
}

export interface IShown {
  newTab?: 'opened';
  /** The user's typing kept it from the front. */
  background?: boolean;
  /** A CSS selector of the cell's output. */
  selector?: string;
  note?: string;
}

/** One output that a client may want as an image. */
export interface IFigure {
  cellId?: string;
  data: nbformat.IMimeBundle;
  /** Where a window may be drawing it. */
  place?: { path: string; cellId: string; position: number };
}

export interface IImages {
  images: { mimeType: string; data: string }[];
  /** Names the figures that are not among the images, and says why. */
  omitted: string[];
}

/** What the user sees. */
export interface IView {
  info(): Promise<IPageInfo>;
  focus(): Promise<IFocus | undefined>;
  /** Where a page shows one document, this opens a browser tab. */
  open(request: IOpenRequest): Promise<IShown>;
  /** Scrolls to a cell of an open notebook. */
  showCell(request: IOpenRequest): Promise<IShown>;
  draw(figures: IFigure[]): Promise<IImages>;
}
