import { htmlText } from '../html';
import { listed, recordOf } from '../values';

const LISTED_ITEMS = 8;

/** What a reader wants to know of a chart without seeing it. */
export interface IChart {
  library: string;
  titles: string[];
  marks: string[];
  /** Such as `['x', 'year']`. */
  axes: [channel: string, label: string][];
}

export function describeChart({
  library,
  titles,
  marks,
  axes
}: IChart): string {
  const channels = new Map<string, string[]>();
  for (const [channel, label] of axes.filter(([, label]) => label)) {
    const labels = channels.get(channel) ?? [];
    labels.push(label);
    channels.set(channel, labels);
  }
  const title = listed(titles.map(quoted), LISTED_ITEMS);
  return [
    `${library} chart ${title}`.trimEnd(),
    listed(marks, LISTED_ITEMS),
    ...[...channels].map(
      ([channel, labels]) => `${channel}: ${listed(labels, LISTED_ITEMS)}`
    )
  ]
    .filter(Boolean)
    .join('; ');
}

/** A label given as text, as lines, or as an object with a `text`. */
export function labelOf(value: unknown): string {
  const text = [recordOf(value).text ?? value]
    .flat()
    .filter(part => typeof part === 'string')
    .join(' ');
  return /<(?:br|b|i|su[bp]|span)\b/.test(text)
    ? htmlText(text).text.replaceAll('\n', ' ')
    : text;
}

export function quoted(text: string): string {
  return text && `'${text}'`;
}

export function words(...parts: (string | number | false)[]): string {
  return parts.filter(Boolean).join(' ');
}
