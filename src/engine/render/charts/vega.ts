import type { Json } from '../values';
import { listOf, recordOf, stringOf } from '../values';
import type { IChart } from './chart';
import { labelOf } from './chart';

const NESTED_VIEWS = ['spec', 'layer', 'concat', 'hconcat', 'vconcat', 'marks'];
const UNSEEN_CHANNELS = ['tooltip', 'href', 'key', 'order', 'detail'];

export function vegaChart(specJson: unknown): IChart {
  const spec = recordOf(specJson);
  const chart: IChart = {
    library: spec.marks ? 'Vega' : 'Vega-Lite',
    titles: [],
    marks: [],
    axes: []
  };
  const views = [spec];
  for (const view of views) {
    chart.titles.push(labelOf(view.title));
    chart.marks.push(markOf(view));
    const facet = recordOf(view.facet);
    const channels = {
      ...(facet.field ? { facet } : facet),
      ...recordOf(view.encoding)
    };
    for (const [channel, definition] of Object.entries(channels)) {
      if (!UNSEEN_CHANNELS.includes(channel)) {
        chart.axes.push([channel, fieldOf(recordOf(definition))]);
      }
    }
    for (const { orient, title, scale } of listOf(view.axes).map(recordOf)) {
      const channel = orient === 'left' || orient === 'right' ? 'y' : 'x';
      const { domain } =
        listOf(view.scales)
          .map(recordOf)
          .find(({ name }) => name === scale) ?? {};
      chart.axes.push([channel, labelOf(title) || fieldOf(recordOf(domain))]);
    }
    for (const nested of NESTED_VIEWS.flatMap(key => view[key] ?? [])) {
      views.push(recordOf(nested));
    }
  }
  return chart;
}

function markOf(view: Json): string {
  const mark = stringOf(recordOf(view.mark).type ?? view.mark ?? view.type);
  return mark === 'group' ? '' : mark;
}

/** Such as `mean(price)`, followed by the axis title if it has its own. */
function fieldOf(definition: Json): string {
  const { field, aggregate, timeUnit, bin, condition, title, axis } =
    definition;
  const name = stringOf(field ?? recordOf(condition).field);
  const operation = stringOf(aggregate ?? timeUnit) || (bin ? 'bin' : '');
  const value = operation ? `${operation}(${name})` : name;
  const label = labelOf(recordOf(axis).title ?? title);
  return label && value && label !== value
    ? `${label} (${value})`
    : label || value;
}
