type Range = [start: number, end: number];

/** Which texts of one document one agent has seen. A key is a cell's id, or '' for a file. */
export class ReadLedger {
  /** The hash of the text that it last saw whole. */
  lastSeen(key: string): string | undefined {
    return this._whole.get(key);
  }

  note(key: string, hash: string): void {
    this._whole.set(key, hash);
    this._parts.delete(key);
  }

  notePart(key: string, hash: string, range: Range): void {
    this._parts.set(key, { hash, ranges: this._with(key, hash, range) });
  }

  /** Whether it will have seen all of a text once it has seen this range too. */
  isCompletedBy(
    key: string,
    hash: string,
    range: Range,
    length: number
  ): boolean {
    const [[start, end]] = this._with(key, hash, range);
    return start === 0 && end >= length;
  }

  /** Sorted, with ranges that touch joined. */
  private _with(key: string, hash: string, range: Range): Range[] {
    const known = this._parts.get(key);
    const all = [...(known?.hash === hash ? known.ranges : []), range];
    const joined: Range[] = [];
    for (const [start, end] of all.sort((a, b) => a[0] - b[0])) {
      const last = joined.at(-1);
      if (last && start <= last[1]) {
        last[1] = Math.max(last[1], end);
      } else {
        joined.push([start, end]);
      }
    }
    return joined;
  }

  private _parts = new Map<string, { hash: string; ranges: Range[] }>();
  private _whole = new Map<string, string>();
}
