import type { Json } from '../values';
import { listOf, recordOf, stringOf } from '../values';
import type { IChart } from './chart';
import { labelOf } from './chart';

const SIDES = { below: 'x', above: 'x', left: 'y', right: 'y' };

interface IModel {
  kind: string;
  attributes: Json;
}

export function bokehChart(documents: unknown): IChart {
  const models = modelsOf(documents);
  const follow = (reference: unknown): IModel =>
    models.get(recordOf(reference).id) ?? { kind: '', attributes: {} };
  const chart: IChart = { library: 'Bokeh', titles: [], marks: [], axes: [] };
  for (const { kind, attributes } of models.values()) {
    if (kind === 'Title') {
      chart.titles.push(labelOf(attributes.text));
    } else if (kind === 'GlyphRenderer') {
      const glyph = follow(attributes.glyph);
      chart.marks.push(glyph.kind);
      for (const channel of ['x', 'y']) {
        // Data passed as plain lists gets the channel's name.
        const field = stringOf(recordOf(glyph.attributes[channel]).field);
        chart.axes.push([channel, field === channel ? '' : field]);
      }
    }
    for (const [side, channel] of Object.entries(SIDES)) {
      for (const axis of listOf(attributes[side]).map(follow)) {
        chart.axes.push([channel, labelOf(axis.attributes.axis_label)]);
      }
    }
  }
  return chart;
}

/** Bokeh 2 lists its models, and Bokeh 3 nests each where it is first used. */
function modelsOf(documents: unknown): Map<unknown, IModel> {
  const models = new Map<unknown, IModel>();
  const nodes = [recordOf(documents)];
  for (const node of nodes) {
    const { id, type, name, attributes } = node;
    if (id && type && (attributes || !models.has(id))) {
      const kind = stringOf(type === 'object' ? name : type);
      models.set(id, { kind, attributes: recordOf(attributes) });
    }
    for (const [key, child] of Object.entries(node)) {
      if (key !== 'data' && typeof child === 'object' && child) {
        nodes.push(child as Json);
      }
    }
  }
  return models;
}
