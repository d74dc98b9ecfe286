import type { DocumentRegistry } from '@jupyterlab/docregistry';
import type { Signal } from '@lumino/signaling';

import { KeyedQueue } from '../../../engine/core/async';
import type { Stat } from '../../../engine/ports/storage';

/** What is used of JupyterLab's `Context` beyond its interface. */
interface IPrivateParts {
  _lineEnding: string | null;
  _updateContentsModel(model: Stat): void;
}

/** The only code that reaches into a document's context. */
export class ContextAdapter {
  /** `onReload` is called when the model has been replaced by the file's content. */
  constructor(
    private _context: DocumentRegistry.Context,
    onReload: () => void
  ) {
    const save = _context.save.bind(_context);
    const revert = _context.revert.bind(_context);
    // JupyterLab takes a save that overlaps another for a conflict. Those that
    // wait share one, or autosaves would pile up behind a dialog.
    let waiting: Promise<void> | undefined;
    _context.save = () =>
      (waiting ??= this.inTurn(() => {
        waiting = undefined;
        return save();
      }));
    // No signal tells of a reload that finds the same file.
    _context.revert = () => revert().then(onReload);
  }

  get isSaving(): boolean {
    return this._saves > 0;
  }

  /** Runs `save` after those that were asked for earlier. */
  inTurn<T>(save: () => Promise<T>): Promise<T> {
    this._saves++;
    return this._turns.run('', () => save().finally(() => this._saves--));
  }

  /** The model has this version of the file in it, so the next save does not say "File Changed". */
  setFile(stat: Stat, lineEnd?: string): void {
    const parts = this._context as unknown as IPrivateParts;
    if (lineEnd) {
      parts._lineEnding = lineEnd === '\n' ? null : lineEnd;
    }
    const format = this._context.contentsModel?.format ?? stat.format;
    parts._updateContentsModel({ ...stat, format });
  }

  /** Tells other extensions of a save that the context did not make. */
  announce(state: DocumentRegistry.SaveState): void {
    (this._context.saveState as Signal<unknown, string>).emit(state);
  }

  private _saves = 0;
  private _turns = new KeyedQueue();
}
