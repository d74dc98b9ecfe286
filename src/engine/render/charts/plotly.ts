import { decodedSize } from '../base64';
import type { Json } from '../values';
import { listOf, recordOf, stringOf } from '../values';
import type { IChart } from './chart';
import { labelOf, quoted, words } from './chart';

const DATA_KEYS = ['x', 'y', 'values', 'r', 'lat', 'locations'];

export function plotlyChart(data: unknown, layoutJson: unknown): IChart {
  const layout = recordOf(layoutJson);
  const axes = Object.entries({ ...layout, ...recordOf(layout.scene) }).filter(
    ([key]) => /^[xyz]axis\d*$/.test(key)
  );
  return {
    library: 'Plotly',
    titles: [labelOf(layout.title)],
    marks: listOf(data).map(trace => describeTrace(recordOf(trace))),
    axes: [
      ...axes.map(([key, axis]): [string, string] => [
        key[0],
        labelOf(recordOf(axis).title)
      ]),
      ['legend', labelOf(recordOf(layout.legend).title)]
    ]
  };
}

function describeTrace(trace: Json): string {
  const points = Math.max(...DATA_KEYS.map(key => lengthOf(trace[key])));
  return words(
    stringOf(trace.type) || 'scatter',
    stringOf(trace.mode),
    quoted(labelOf(trace.name)),
    points && `(${points} points)`
  );
}

/** Plotly stores NumPy arrays as base64, with a type such as `f8`. */
function lengthOf(values: unknown): number {
  const { bdata, dtype } = recordOf(values);
  const itemSize = Number(stringOf(dtype)[1]);
  return itemSize
    ? Math.floor(decodedSize(stringOf(bdata)) / itemSize)
    : listOf(values).length;
}
