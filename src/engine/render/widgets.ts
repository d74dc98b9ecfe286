import { describeChart } from './charts/chart';
import { plotlyChart } from './charts/plotly';
import { htmlText } from './html';
import type { Json } from './values';
import { listed, listOf, recordOf, stringOf } from './values';

const DEEPEST = 30;
const LISTED_OPTIONS = 10;

/** Saved state leaves out a value that is the default. */
const DEFAULTS: [RegExp, unknown][] = [
  [/^(?:Int|Float)RangeSlider$/, [0, 1]],
  [/^FloatLogSlider$/, 1],
  [/^(?:(?:Bounded)?(?:Int|Float)(?:Slider|Text|Progress)|Play)$/, 0],
  [/^(?:Checkbox|ToggleButton|Valid)$/, false],
  [/^(?:Text|Textarea|Combobox)$/, ''],
  [/^ColorPicker$/, 'black']
];

export interface IWidgetSource {
  state(modelId: string): Json | undefined;
  /** Renders what an Output widget has captured. */
  outputs(outputs: unknown[]): string;
  figure(description: string): string;
}

/** Describes ipywidgets by their current values, much as Python would print them. */
export class Widgets {
  constructor(private _source: IWidgetSource) {}

  /** `fallback` is the widget's text from when it was displayed. */
  view(modelId: string, fallback: string): string {
    if (this._source.state(modelId)) {
      return this._describe(modelId);
    }
    return /password/i.test(fallback)
      ? '[widget with a password, state unknown]'
      : `[widget, state unknown${fallback && `; it began as ${fallback.trim()}`}]`;
  }

  private _describe(modelId: string): string {
    const state = this._source.state(modelId);
    if (!state) {
      return '?';
    }
    const name = stringOf(state._model_name).replace(/Model$/, '') || 'Widget';
    // Containers can hold each other, or one child many times over.
    if (state.children || state.outputs) {
      if (this._expanded.has(modelId) || this._depth >= DEEPEST) {
        return `${name}(…)`;
      }
      this._expanded.add(modelId);
    }
    this._depth++;
    const text = this._describeState(name, state);
    this._depth--;
    return text;
  }

  private _describeState(name: string, state: Json): string {
    const traces = state._widget_data ?? state._data;
    if (Array.isArray(traces)) {
      const layout = state._widget_layout ?? state._layout;
      return this._source.figure(describeChart(plotlyChart(traces, layout)));
    }
    if (name === 'Output') {
      const text = this._source.outputs(listOf(state.outputs));
      return `Output(${text && `\n${text}\n`})`;
    }
    if (name === 'Image') {
      return this._source.figure('Image widget');
    }
    const label = stringOf(state.description ?? state.label);
    const parts = [
      label && literal(label),
      ...valueParts(name, state),
      ...this._children(state)
    ];
    return `${name}(${parts.filter(Boolean).join(', ')})`;
  }

  private _children(state: Json): string[] {
    const titles = Object(state.titles ?? state._titles ?? {}) as Json;
    const children = listOf(state.children).map((child, index) => {
      const [, modelId] = /^IPY_MODEL_(.+)/.exec(stringOf(child)) ?? [];
      const title = stringOf(titles[index]);
      const text = modelId ? this._describe(modelId) : literal(stringOf(child));
      return title ? `${literal(title)}: ${text}` : text;
    });
    const selected = state.selected_index;
    return typeof selected === 'number'
      ? [`selected_index=${selected}`, ...children]
      : children;
  }

  private _expanded = new Set<string>();
  private _depth = 0;
}

function valueParts(name: string, state: Json): string[] {
  const kinds = [name, state._view_name, state.type].map(stringOf).join();
  if (/password/i.test(kinds)) {
    return ['value=[hidden]'];
  }
  if (/^(?:HTML|HTMLMath|Label)$/.test(name)) {
    const text = stringOf(state.value);
    return [literal(name === 'Label' ? text : htmlText(text).text)];
  }
  if (Array.isArray(state._options_labels)) {
    const labels = state._options_labels as unknown[];
    const { index = name.endsWith('Slider') ? 0 : null } = state;
    const pick = (position: unknown): unknown =>
      labels[Number(position ?? NaN)] ?? null;
    const value = Array.isArray(index) ? index.map(pick) : pick(index);
    return [
      `value=${literal(value)}`,
      `options=[${listed(labels.map(literal), LISTED_OPTIONS)}]`
    ];
  }
  const value =
    state.value ??
    state.v_model ??
    DEFAULTS.find(([names]) => names.test(name))?.[1];
  const bounds = ['min', 'max'].filter(key => typeof state[key] === 'number');
  return [
    value === undefined ? '' : `value=${literal(value)}`,
    ...bounds.map(key => `${key}=${literal(state[key])}`)
  ];
}

/** Single quotes, as each double one would cost an escape in the result's JSON. */
function literal(value: unknown): string {
  if (Array.isArray(value)) {
    return `[${value.map(literal).join(', ')}]`;
  }
  if (typeof value === 'string') {
    return `'${value}'`;
  }
  const { name, size, year, month, date, hours, minutes } = recordOf(value);
  if (typeof name === 'string' && typeof size === 'number') {
    return literal(name);
  }
  const pad = (part: unknown): string => String(Number(part)).padStart(2, '0');
  // JavaScript counts months from 0.
  const day = year && `${pad(year)}-${pad(Number(month) + 1)}-${pad(date)}`;
  const time = hours !== undefined && `${pad(hours)}:${pad(minutes)}`;
  return [day, time].filter(Boolean).join(' ') || JSON.stringify(value);
}
