import type { IPlacedCell } from '../activity/change';
import { ToolError } from '../core/errors';
import { asLoaded, lineEndOf } from '../core/lineEnds';
import { mergeText } from '../core/mergeText';
import { digest } from '../core/text';
import type { IStorage } from '../ports/storage';
import type { IMergeJob, IMergeOutcome, IMerger } from './follower';

/** Merges a text file into its open copy. */
export class TextMerger implements IMerger {
  constructor(private _storage: IStorage) {}

  async merge(job: IMergeJob): Promise<IMergeOutcome | undefined> {
    const { held, document, stored, stat, choices, writer } = job;
    const { documents, open } = held;
    const content = await this._storage.readText(document.path);
    const base = stored.content as string;
    // A program that rewrites a file empties it first.
    if (content === '' && base !== '' && !writer) {
      throw new ToolError('UNREADABLE', 'it is empty');
    }
    const theirs = asLoaded(content);
    const ours = await documents.readText(open.id);
    if (ours === undefined) {
      return undefined;
    }
    const key = digest(theirs);
    const choice = choices.get(key);
    const after =
      mergeText(base, ours, theirs) ?? (choice && { ours, theirs }[choice]);
    if (after === undefined) {
      const change = { id: '', before: asCell(ours), after: asCell(theirs) };
      return { conflicts: [{ key, change }], changedCopy: false };
    }
    const done = await documents.followText(open.id, {
      serial: stored.serial,
      stat,
      stored: theirs,
      lineEnd: lineEndOf(content),
      before: ours,
      after,
      isOutside: !writer
    });
    return done ? { conflicts: [], changedCopy: after !== ours } : undefined;
  }
}

/** So that it is compared as a cell's text is. */
function asCell(source: string): IPlacedCell {
  return { index: 0, cell: { cell_type: 'raw', metadata: {}, source } };
}
