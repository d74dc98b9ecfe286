/** Which facts hold now, and until when the others did. */
export class Timeline {
  set(facts: Iterable<string>): void {
    const now = new Set(facts);
    for (const fact of this._now) {
      if (!now.has(fact)) {
        this._until.set(fact, Date.now());
      }
    }
    this._now = now;
  }

  /** Whether it has held at any moment from `time` on. */
  heldSince(fact: string, time: number): boolean {
    return this._now.has(fact) || (this._until.get(fact) ?? -1) >= time;
  }

  private _now = new Set<string>();
  private _until = new Map<string, number>();
}
