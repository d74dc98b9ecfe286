import type { Fields } from '../core/errors';
import { hashText } from '../core/text';
import type { ICall, IDelivered } from '../ports/call';
import type { ReadLedger } from './readLedger';

/** The key of a text file's one text. */
export const WHOLE_FILE = '';

/** A result that was not asked for sources gives no more of them than this. */
const UNASKED_CHARACTERS = 2000;

export interface IKeyedText {
  id: string;
  source: string;
}

/**
 * The only source of hashes for results. A hash lets an agent replace a text, so
 * it is given only with the whole text, or to an agent that has seen that text.
 * What a result shows counts as seen once the result has reached the agent.
 */
export class SeenTexts {
  constructor(
    private _ledger: ReadLedger,
    private _call: Pick<ICall, 'onDelivery'>
  ) {}

  has(key: string, text: string): boolean {
    return text === '' || this._ledger.lastSeen(key) === hashText(text);
  }

  /** The agent wrote this text whole, or has given its hash. */
  knows(key: string, text: string): string {
    const hash = hashText(text);
    this._ledger.note(key, hash);
    return hash;
  }

  /** The agent knows what it wrote if it knew the text that it changed. */
  wrote(key: string, before: string, after: string): void {
    if (this.has(key, before)) {
      this.knows(key, after);
    }
  }

  /** The hash to go beside a whole text. Paging may still drop the two. */
  show(key: string, text: string): string {
    const hash = hashText(text);
    this._when(
      ({ hashes }) => hashes.has(hash),
      () => this._ledger.note(key, hash)
    );
    return hash;
  }

  /** The result has this whole text, with no hash. */
  showPlain(key: string, text: string): void {
    this._when(
      ({ isWhole }) => isWhole,
      () => this._ledger.note(key, hashText(text))
    );
  }

  /**
   * The hash to go beside a part of a text, if the agent then has seen it all.
   * The offsets are in the text as results show it, which is `length` long.
   */
  showPart(
    key: string,
    text: string,
    [start, end]: [number, number],
    length: number
  ): string | undefined {
    const hash = hashText(text);
    if (this._ledger.lastSeen(key) === hash) {
      return end >= length ? hash : undefined;
    }
    if (this._ledger.isCompletedBy(key, hash, [start, end], length)) {
      return this.show(key, text);
    }
    this._when(
      ({ isWhole }) => isWhole,
      () => this._ledger.notePart(key, hash, [start, end])
    );
    return undefined;
  }

  /**
   * For each cell of a result that is not about their texts: its hash, with its
   * source if the agent has not seen that, or neither if that would be long.
   */
  hashFields(cells: readonly IKeyedText[], failedId?: string): Fields[] {
    const unseen = new Set(cells.filter(c => !this.has(c.id, c.source)));
    const total = [...unseen].reduce((sum, c) => sum + c.source.length, 0);
    return cells.map(cell => {
      const { id, source } = cell;
      if (!unseen.has(cell)) {
        return { sourceHash: hashText(source) };
      }
      const changed = this._ledger.lastSeen(id) !== undefined;
      const length = changed || id === failedId ? source.length : total;
      const note = 'Its text has changed since you read it';
      return length <= UNASKED_CHARACTERS
        ? {
            sourceHash: this.show(id, source),
            source,
            note: changed ? `${note}.` : undefined
          }
        : { note: changed ? `${note}; read_cell gives it.` : undefined };
    });
  }

  private _when(
    test: (delivered: IDelivered) => boolean,
    record: () => void
  ): void {
    this._call.onDelivery(delivered => test(delivered) && record());
  }
}
