import type { IHeading } from './headings';
import { headingsOf, plainText } from './headings';
import { utf8Length } from './values';

const LEGEND = 'start:end (end exclusive)';
const TITLE_LENGTHS = [70, 40];
/** A section is split into parts of this many cells or more. */
const SMALLEST_PART = 12;
const PARTS_WITHOUT_HEADINGS = 50;

const DEFINITION =
  /^(?:(?:async )?(?:def|class|function|fn|struct|let|const) +([\w.]+)|([A-Za-z][\w.]*) *(?:=(?!=)|<-))/gm;

export interface IOutlineCell {
  index: number;
  type: string;
  source: string;
}

interface ISection extends IHeading {
  /** A position in the list of cells, which can differ from the cell's index. */
  start: number;
}

interface IDetail {
  /** Deeper headings are merged into their parents. */
  depth: number;
  titleLength: number;
  partSize: number;
}

/**
 * A line for each section, and for each part of a long one, with the range of
 * its cells. It is as detailed as `maxBytes` allows, and covers every cell.
 */
export function outline(
  cells: readonly IOutlineCell[],
  maxBytes: number
): string {
  const outliner = new Outliner(cells);
  let text = '';
  for (const detail of details(cells.length, outliner.sections)) {
    text = [LEGEND, ...outliner.lines(detail)].join('\n');
    if (utf8Length(text) <= maxBytes) {
      break;
    }
  }
  return text;
}

/** From the most detailed form to a single range. */
function* details(count: number, sections: ISection[]): Generator<IDetail> {
  const levels = [...new Set(sections.map(({ level }) => level))];
  const smallest = Math.ceil(count / PARTS_WITHOUT_HEADINGS);
  for (const depth of [...levels.sort((a, b) => b - a), 0]) {
    const kept = sections.filter(({ level }) => level <= depth);
    const partSize = Math.max(kept.length > 2 ? SMALLEST_PART : 1, smallest);
    for (const titleLength of TITLE_LENGTHS) {
      yield { depth, titleLength, partSize };
    }
    yield { depth, titleLength: TITLE_LENGTHS[1], partSize: partSize * 3 };
  }
  for (let partSize = smallest * 6; partSize < count * 2; partSize *= 2) {
    yield { depth: 0, titleLength: TITLE_LENGTHS[1], partSize };
  }
  yield { depth: 0, titleLength: 0, partSize: count };
}

class Outliner {
  constructor(private _cells: readonly IOutlineCell[]) {
    this._headings = _cells.map(({ type, source }) =>
      type === 'markdown' ? headingsOf(source) : []
    );
    this.sections = this._headings.flatMap((headings, start) =>
      headings.map(heading => ({ ...heading, start }))
    );
  }

  readonly sections: ISection[];

  lines(detail: IDetail): string[] {
    const count = this._cells.length;
    const kept = this.sections.filter(({ level }) => level <= detail.depth);
    const lines = this._parts(0, kept[0]?.start ?? count, detail);
    const ends = sectionEnds(kept, count);
    kept.forEach(({ level, title, start }, position) => {
      const label = `${'#'.repeat(level)} ${clip(title, detail.titleLength)}`;
      lines.push(this._line(start, ends[position], label));
      const ownEnd = kept[position + 1]?.start ?? count;
      if (ownEnd - start > detail.partSize * 1.5) {
        lines.push(...this._parts(start + 1, ownEnd, detail));
      }
    });
    return lines;
  }

  private _parts(start: number, end: number, detail: IDetail): string[] {
    const count = Math.ceil((end - start) / Math.max(1, detail.partSize));
    const bound = (part: number): number =>
      start + Math.round(((end - start) * part) / count);
    return Array.from({ length: count }, (_, part) => {
      const [from, to] = [bound(part), bound(part + 1)];
      return this._line(
        from,
        to,
        clip(this._summary(from, to), detail.titleLength)
      );
    });
  }

  /** A part's merged headings, or else how it begins and what it defines. */
  private _summary(start: number, end: number): string {
    const titles = this._headings
      .slice(start, end)
      .flat()
      .map(({ title }) => title);
    if (titles.length) {
      return titles.length > 2
        ? `${clip(titles[0], 30)} … ${titles.at(-1)}`
        : titles.join(', ');
    }
    const cells = this._cells.slice(start, end);
    const names = cells
      .filter(({ type }) => type === 'code')
      .flatMap(({ source }) => [...source.matchAll(DEFINITION)])
      .map(match => match[1] ?? match[2]);
    const opening = cells.map(firstLine).find(Boolean) ?? '';
    return names.length
      ? `${clip(opening, 30)} | sets ${[...new Set(names)].join(', ')}`
      : opening;
  }

  private _line(start: number, end: number, label: string): string {
    const cells = this._cells;
    return `${cells[start].index}:${cells[end - 1].index + 1} ${label}`.trimEnd();
  }

  private _headings: IHeading[][];
}

/** A section runs to the next one that is no deeper, and has at least its own cell. */
function sectionEnds(sections: ISection[], count: number): number[] {
  const nextStart = new Array<number>(7).fill(count);
  return sections
    .toReversed()
    .map(({ level, start }) => {
      const end = Math.max(nextStart[level], start + 1);
      nextStart.fill(start, level);
      return end;
    })
    .reverse();
}

function firstLine({ type, source }: IOutlineCell): string {
  const line =
    /^[ \t]*(?:#+ *)?([^\s#].*)/m.exec(source.slice(0, 2000))?.[1] ?? '';
  return type === 'markdown' ? plainText(line) : line;
}

function clip(text: string, length: number): string {
  const characters = [...text.slice(0, 2 * length + 2)];
  return characters.length > length
    ? length
      ? `${characters
          .slice(0, length - 1)
          .join('')
          .trimEnd()}…`
      : ''
    : text;
}
