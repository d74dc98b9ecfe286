import type { MemoryDocument } from '../../../hosts/memory/document';
import type { MemoryWindow } from '../../../hosts/memory/window';
import { World } from '../support/world';
import type { ICall } from './calls';
import { NOTEBOOKS } from './copies';
import type { Dice } from './dice';
import { cellOf, Lines } from './lines';

/** Between quick cells, a closed notebook's file is looked at only this often. */
const STORAGE_MS = 25;

/** One world, and what its actors and its model share. */
export class Stage {
  constructor(readonly dice: Dice) {
    this.lines = new Lines(dice);
    this._favourite = dice.pick(NOTEBOOKS);
    this.longestDelay = dice.pick([0, 4, 15, 40]);
    this.world.inTransit = () => this._delay();
    this.world.storage.before = async ({ type, path, byWindow }) => {
      if (type === 'save' && !byWindow) {
        this.beingSaved.add(path);
      }
      await this._delay();
    };
  }

  readonly world = new World();
  readonly lines: Lines;
  /** In milliseconds, of one request to storage, or one way to or from a window. */
  readonly longestDelay: number;
  /** Jupyter has no conditional write, so nobody writes these until the save has arrived. */
  readonly beingSaved = new Set<string>();
  readonly calls: ICall[] = [];
  readonly log: string[] = [];
  readonly faults: string[] = [];
  /** How often each operation and outcome has happened. */
  readonly counts = new Map<string, number>();
  /** The names of all that could have been done. */
  operations: string[] = [];
  /** When each notebook's copies have closed. */
  readonly closings: { path: string; at: number }[] = [];
  /** The last cell that an agent set out to change, or that a kernel began. */
  busyCell = '';
  windows: MemoryWindow[] = [this.world.page];

  get openCalls(): ICall[] {
    return this.calls.filter(call => !call.result);
  }

  /** Mostly the same one, so that actors meet. */
  anyNotebook(): string {
    return this.dice.chance(0.85) ? this._favourite : this.dice.pick(NOTEBOOKS);
  }

  /** The index of one of these sources, often that of the busy cell. */
  anyCell(sources: string[]): number {
    const busy = sources.findIndex(each => cellOf(each) === this.busyCell);
    return busy >= 0 && this.dice.chance(0.6)
      ? busy
      : this.dice.below(sources.length);
  }

  opened(path?: string): MemoryDocument[] {
    return this.windows
      .flatMap(window => window.documents)
      .filter(each => each.path === (path ?? each.path));
  }

  /** In milliseconds, how old the engine's last look at a document may be. */
  get lookTime(): number {
    // A stat and a read of the file, and the ways to a window and back.
    return 5 * this.longestDelay + STORAGE_MS;
  }

  note(text: string): void {
    if (!this.faults.length) {
      this.log.push(`${Date.now()} ${text}`);
    }
  }

  count(name: string): void {
    this.counts.set(name, (this.counts.get(name) ?? 0) + 1);
  }

  /** Records a broken promise, as a throw would be caught by the engine. */
  check(holds: unknown, promise: string, detail: string): void {
    if (!holds) {
      this.faults.push(`Broken: ${promise}: ${detail}`);
    }
  }

  private _delay(): Promise<void> | undefined {
    const { dice, longestDelay } = this;
    return longestDelay && dice.chance(0.5)
      ? new Promise(done => setTimeout(done, 1 + dice.below(longestDelay)))
      : undefined;
  }

  private _favourite: string;
}

/** By name, how likely an operation is, and how to do it. That says what it did, if it could. */
export type Operations = Record<
  string,
  [weight: number, act: () => string | false | undefined]
>;
