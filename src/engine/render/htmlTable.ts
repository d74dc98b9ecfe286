import type { Attributes } from './htmlTokens';

/** Spans are honoured this far, so that a tiny table cannot make a huge text. */
const SPANNED_COLUMNS = 64;

/** Lays the cells of an HTML table out as lines of `a|b|c`. */
export class HtmlTable {
  /** The text of the open cell, if there is one. */
  cell?: string;

  startCell(attributes: Attributes): void {
    this.endCell();
    while (this._coveredUntil[this._column] > this._rowNumber) {
      this._column++;
    }
    const span = (name: string): number =>
      Math.max(1, parseInt(attributes.get(name) ?? '') || 1);
    const end = Math.min(this._column + span('colspan'), SPANNED_COLUMNS);
    for (let column = this._column; column < end; column++) {
      this._coveredUntil[column] = this._rowNumber + span('rowspan');
    }
    this.cell = '';
  }

  endCell(): void {
    if (this.cell !== undefined) {
      const text = this.cell.replace(/\s+/g, ' ').trim();
      if (text) {
        this._row[this._column] = text.replaceAll('|', '\\|');
      }
      this._column++;
      this.cell = undefined;
    }
  }

  /** The line of the row that ends here; empty if it has no text. */
  endRow(): string {
    this.endCell();
    const line = this._row.join('|');
    this._rowNumber += this._column ? 1 : 0;
    this._row = [];
    this._column = 0;
    return line;
  }

  private _row: string[] = [];
  private _rowNumber = 0;
  private _column = 0;
  private _coveredUntil: number[] = [];
}
