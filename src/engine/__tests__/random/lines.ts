import type { Dice } from './dice';

/**
 * No line is written twice, and each has a tag such as `c3_17`: line 17, of cell 3.
 * Running a line puts its tag in the output, so text and outputs can be traced
 * with no help from ids. A text file counts as one cell.
 */
export class Lines {
  constructor(private _dice: Dice) {}

  /** By tag. */
  readonly byAgents = new Set<string>();

  newCell(): string {
    return `c${++this._cells}`;
  }

  write(cell: string, author: 'agent' | 'person'): string {
    const tag = `${cell}_${++this._lines}`;
    if (author === 'agent') {
      this.byAgents.add(tag);
    }
    const roll = this._dice.next();
    const verb = roll < 0.1 ? 'wait_for' : roll < 0.14 ? 'raise Oops' : 'print';
    // Results leave out a long text that they were not asked for.
    const padding = this._dice.chance(0.04) ? ` # ${'-'.repeat(2000)}` : '';
    return `${verb}("${tag}")${padding}`;
  }

  /** Adds, replaces or removes a line, as a person would. */
  revise(source: string): string {
    const dice = this._dice;
    const lines = source.split('\n');
    const removed = dice.below(2);
    const adds = !removed || lines.length < 2 || dice.chance(0.7);
    const added = adds ? [this.write(cellOf(source), 'person')] : [];
    lines.splice(dice.below(lines.length + 1 - removed), removed, ...added);
    return lines.join('\n');
  }

  private _cells = 0;
  private _lines = 0;
}

export function tagsIn(text: string): string[] {
  return text.match(/c\d+_\d+/g) ?? [];
}

/** The tags of whole lines in some JSON, and not those of outputs. */
export function linesIn(json: string): string[] {
  return json.match(/c\d+_\d+(?=\\"\))/g) ?? [];
}

/** Of a tag, a line or a source. Empty for a notebook's title. */
export function cellOf(text: string): string {
  return /c\d+(?=_)/.exec(text)?.[0] ?? '';
}
