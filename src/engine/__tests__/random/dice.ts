import * as prng from 'lib0/prng';

/** All the chance in one world. */
export class Dice {
  constructor(seed: number) {
    this._generator = prng.create(seed);
  }

  next(): number {
    return this._generator.next();
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  chance(share: number): boolean {
    return this.next() < share;
  }

  /** Gives nothing for an empty list. */
  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  pickByWeight<T extends { weight: number }>(items: readonly T[]): T {
    let roll = this.next() * items.reduce((sum, each) => sum + each.weight, 0);
    return items.find(each => (roll -= each.weight) < 0)!;
  }

  /** Each item with this chance, in order. */
  some<T>(items: readonly T[], share: number): T[] {
    return items.filter(() => this.chance(share));
  }

  private _generator: prng.PRNG;
}
