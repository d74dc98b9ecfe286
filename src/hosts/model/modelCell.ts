import type { ISharedCell, ISharedCodeCell } from '@jupyter/ydoc';
import type * as nbformat from '@jupyterlab/nbformat';

import { plainLines } from '../../engine/core/lineEnds';
import type { ICell } from '../../engine/notebooks/cell';

/** A live view of a cell in an open notebook's shared model. */
export class ModelCell implements ICell {
  constructor(
    readonly id: string,
    readonly shared: ISharedCell
  ) {}

  get type(): string {
    return this.shared.cell_type;
  }

  get source(): string {
    return plainLines(this.shared.getSource());
  }

  get executionCount(): number | null {
    return this._code?.execution_count ?? null;
  }

  get outputs(): nbformat.IOutput[] {
    return this._code?.getOutputs() ?? [];
  }

  get attachments(): nbformat.IAttachments | undefined {
    return 'getAttachments' in this.shared
      ? this.shared.getAttachments()
      : undefined;
  }

  metadata(key: string): unknown {
    return this.shared.getMetadata(key);
  }

  toJSON(): nbformat.ICell {
    return this.shared.toJSON();
  }

  private get _code(): ISharedCodeCell | undefined {
    return this.type === 'code' ? (this.shared as ISharedCodeCell) : undefined;
  }
}
