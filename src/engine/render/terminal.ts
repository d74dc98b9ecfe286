/* eslint-disable no-control-regex */

const CONTROL = /[\0-\b\v-\x1f\x7f\x9b]/;
/** A control sequence, a title or link, a short escape, or one control character. */
const COMMAND =
  /(?:\x1b\[|\x9b)([0-?]*)[ -/]*([@-~]?)|\x1b[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[ -/]*([0-~]?)|[\0-\b\n-\x1f\x7f]/g;

/** A jump further past the end of a line than this stops short. */
const WIDEST_GAP = 200;

export function withoutEscapes(text: string): string {
  return CONTROL.test(text)
    ? text.replace(COMMAND, command => (command === '\n' ? command : ''))
    : text;
}

/** What a terminal with endless lines and scrollback shows after `text`. */
export function terminalText(text: string): string {
  if (!CONTROL.test(text)) {
    return text;
  }
  const screen = new Screen();
  let position = 0;
  for (const match of text.matchAll(COMMAND)) {
    screen.write(text.slice(position, match.index));
    position = match.index + match[0].length;
    const [command, parameters, sequence, escape] = match;
    if (sequence) {
      screen.applySequence(sequence, parameters.split(';').map(Number));
    } else {
      screen.applyControl(escape ?? command);
    }
  }
  screen.write(text.slice(position));
  return screen.toString();
}

class Screen {
  write(text: string): void {
    if (!text) {
      return;
    }
    const line = this._lines[this._row];
    if (typeof line === 'string' && this._column === line.length) {
      this._lines[this._row] = line + text;
      this._column += text.length;
      return;
    }
    const cells = this._cells();
    this._column = Math.min(this._column, cells.length + WIDEST_GAP);
    while (cells.length < this._column) {
      cells.push(' ');
    }
    for (const character of text) {
      cells[this._column++] = character;
    }
  }

  applyControl(control: string): void {
    switch (control) {
      case '\n':
        return this._moveTo(this._row + 1, 0);
      case '\r':
        return this._moveTo(this._row, 0);
      case '\b':
        return this._moveBy(0, -1);
      case 'M':
        return this._moveBy(-1, 0);
      case '7':
        this._cells();
        this._saved = [this._row, this._column];
        return;
      case '8':
        return this._moveTo(...this._saved);
    }
  }

  applySequence(name: string, [first, second]: number[]): void {
    const count = first || 1;
    switch (name) {
      case 'A':
        return this._moveBy(-count, 0);
      case 'B':
        return this._moveBy(count, 0);
      case 'C':
        return this._moveBy(0, count);
      case 'D':
        return this._moveBy(0, -count);
      case 'E':
        return this._moveTo(this._row + count, 0);
      case 'F':
        return this._moveTo(this._row - count, 0);
      case 'G':
        return this._moveTo(this._row, count - 1);
      case 'H':
      case 'f':
        return this._moveTo(count - 1, (second || 1) - 1);
      case 'J':
        return this._eraseScreen(first);
      case 'K':
        return this._eraseLine(first);
      case 's':
        return this.applyControl('7');
      case 'u':
        return this.applyControl('8');
    }
  }

  toString(): string {
    return this._lines
      .map(line => (typeof line === 'string' ? line : line.join('').trimEnd()))
      .join('\n');
  }

  /** The cursor's line as characters. Lines that only grow stay strings, which is faster. */
  private _cells(): string[] {
    const line = this._lines[this._row];
    if (typeof line !== 'string') {
      return line;
    }
    const cells = [...line];
    if (this._column === line.length) {
      this._column = cells.length;
    }
    return (this._lines[this._row] = cells);
  }

  private _moveBy(rows: number, columns: number): void {
    this._cells();
    this._moveTo(this._row + rows, this._column + columns);
  }

  private _moveTo(row: number, column: number): void {
    this._row = Math.max(0, Math.min(row, this._lines.length));
    this._column = Math.max(0, column);
    this._lines[this._row] ??= '';
  }

  private _eraseLine(mode: number): void {
    const cells = this._cells();
    if (mode === 1 && this._column < cells.length) {
      cells.fill(' ', 0, Math.min(this._column + 1, WIDEST_GAP));
    } else {
      cells.length = mode ? 0 : Math.min(cells.length, this._column);
    }
  }

  private _eraseScreen(mode: number): void {
    if (!mode) {
      this._eraseLine(0);
      this._lines.length = this._row + 1;
    } else if (mode === 2) {
      this._lines = [];
      this._moveTo(0, 0);
    }
  }

  private _lines: (string | string[])[] = [''];
  private _row = 0;
  private _column = 0;
  private _saved: [row: number, column: number] = [0, 0];
}
