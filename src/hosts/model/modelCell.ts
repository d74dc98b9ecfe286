import type { ISharedCell, YCodeCell } from '@jupyter/ydoc';

import { plainLines } from '../../engine/core/lineEnds';
import { digest } from '../../engine/core/text';
import type { ICellText } from '../../engine/ports/documents';

/** A cell of a shared model, with our id for it and the version of its last change. */
export class ModelCell {
  constructor(
    public id: string,
    readonly shared: ISharedCell,
    nextVersion: () => number
  ) {
    this.version = this.textVersion = nextVersion();
    shared.changed.connect((_, { sourceChange, metadataChange }) => {
      this.version = nextVersion();
      if (sourceChange ?? metadataChange) {
        this.textVersion = this.version;
      }
      if (sourceChange && this.likeness !== undefined) {
        this.likeness = likenessOf(shared);
      }
    });
    // JupyterLab adds a kernel's output without that signal.
    this._code?.youtputs.observeDeep(() => (this.version = nextVersion()));
  }

  version: number;
  /** Of the last change to its source or metadata. */
  textVersion: number;
  /** Kept once an engine has read it, since a deleted cell's text is gone. */
  likeness?: string;

  get source(): string {
    return plainLines(this.shared.getSource());
  }

  get hasOutputs(): boolean {
    return !!this._code?.getOutputs().length;
  }

  metadata(key: string): unknown {
    return this.shared.getMetadata(key);
  }

  text(): ICellText {
    const { id, shared } = this;
    this.likeness ??= likenessOf(shared);
    return {
      id,
      nativeId: shared.id === id ? undefined : shared.id,
      type: shared.cell_type,
      source: this.source,
      metadata: shared.getMetadata(),
      executionCount: this._code?.execution_count ?? null
    };
  }

  private get _code(): YCodeCell | undefined {
    return this.shared.cell_type === 'code'
      ? (this.shared as YCodeCell)
      : undefined;
  }
}

/** The same for two cells of one type and text. Empty for a blank cell, which is like any other. */
export function likenessOf(cell: ISharedCell): string {
  const source = cell.getSource();
  return source && `${cell.cell_type} ${source.length} ${digest(source)}`;
}
