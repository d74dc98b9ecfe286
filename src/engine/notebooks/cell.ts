import type * as nbformat from '@jupyterlab/nbformat';

import { sourceOf } from '../activity/change';
import { plainLines } from '../core/lineEnds';

/** One cell, whether a model or a stored file holds it. */
export interface ICell {
  /** Unique in its notebook, even where the file has no ids. */
  readonly id: string;
  readonly type: string;
  /** With `\n` for every line end, whatever is stored. */
  readonly source: string;
  readonly executionCount: number | null;
  readonly outputs: readonly nbformat.IOutput[];
  readonly attachments: nbformat.IAttachments | undefined;
  metadata(key: string): unknown;
  toJSON(): nbformat.ICell;
}

/** A cell over JSON that nothing changes. */
export class JsonCell implements ICell {
  constructor(
    readonly id: string,
    private _json: nbformat.ICell
  ) {
    this.type = _json.cell_type;
    this.source = sourceOf(_json);
  }

  readonly type: string;
  readonly source: string;

  get executionCount(): number | null {
    const count = this._json.execution_count;
    return typeof count === 'number' ? count : null;
  }

  get outputs(): nbformat.IOutput[] {
    const { outputs } = this._json;
    return Array.isArray(outputs) ? (outputs as nbformat.IOutput[]) : [];
  }

  get attachments(): nbformat.IAttachments | undefined {
    return this._json.attachments as nbformat.IAttachments | undefined;
  }

  metadata(key: string): unknown {
    return this._json.metadata?.[key];
  }

  toJSON(): nbformat.ICell {
    return this._json;
  }
}

export function tagsOf(cell: ICell): string[] {
  const tags = cell.metadata('tags');
  return Array.isArray(tags) ? (tags as string[]) : [];
}

export function blankCell(type: string, source: string): nbformat.ICell {
  const cell = { cell_type: type, metadata: {}, source: plainLines(source) };
  return type === 'code'
    ? { ...cell, execution_count: null, outputs: [] }
    : cell;
}

/** `cell` with one metadata key set, or removed for `undefined`. */
export function withMetadata(
  cell: nbformat.ICell,
  key: string,
  value: unknown
): nbformat.ICell {
  const metadata: Record<string, unknown> = { ...cell.metadata, [key]: value };
  if (value === undefined) {
    delete metadata[key];
  }
  return { ...cell, metadata } as nbformat.ICell;
}
