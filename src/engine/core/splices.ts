import { keptLines } from './keptLines';
import { smallestSplice } from './text';

type Splice = ReturnType<typeof smallestSplice>;

/** The replacements that turn `from` into `to`, the last first. A cursor between two of them stays. */
export function splices(from: string, to: string): Splice[] {
  const [old, next] = [from, to].map(text => text.split(/(?<=\n)/));
  const kept = [...(keptLines(old, next) ?? []), [old.length, next.length]];
  const found: Splice[] = [];
  let [line, nextLine, offset] = [0, 0, 0];
  for (const [end, nextEnd] of kept) {
    const before = old.slice(line, end).join('');
    const after = next.slice(nextLine, nextEnd).join('');
    if (before !== after) {
      const [start, stop, text] = smallestSplice(before, after);
      found.push([offset + start, offset + stop, text]);
    }
    offset += before.length + (old[end]?.length ?? 0);
    [line, nextLine] = [end + 1, nextEnd + 1];
  }
  return found.reverse();
}
