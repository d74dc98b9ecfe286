import type { Contents } from '@jupyterlab/services';

export type Stat = Omit<Contents.IModel, 'content'>;
export type Payload = Pick<Contents.IModel, 'type' | 'format' | 'content'>;

export interface IListedEntry {
  path: string;
  type: string;
  size: number;
}

/** Jupyter's files. Every failure is a `ToolError`, and none opens a dialog. */
export interface IStorage {
  /** False only when it is certain that the server has no jupytext. */
  readonly mayHaveJupytext: boolean;
  get(path: string, options: Contents.IFetchOptions): Promise<Contents.IModel>;
  /** A file's text, exactly. Throws `UNREADABLE` if it is not UTF-8. */
  readText(path: string): Promise<string>;
  list(folder: string, includeHidden: boolean): Promise<IListedEntry[]>;
  save(path: string, payload: Partial<Payload>): Promise<Stat>;
  delete(path: string): Promise<void>;
}
