import type { Json } from '../values';
import { recordOf } from '../values';
import { bokehChart } from './bokeh';
import type { IChart } from './chart';
import { plotlyChart } from './plotly';
import { vegaChart } from './vega';

/** Where each library's script has the chart's JSON. */
const EMBEDDINGS: [RegExp, (first: unknown, second: unknown) => IChart][] = [
  [/Plotly\.(?:newPlot|plot|react)\(\s*["'][\w-]+["'],\s*(?=\[)/, plotlyChart],
  [
    /\bdocs_json = '?(?=\{")|^\s*(?=\{"[\w-]+":\{"(?:version|defs|roots)")/,
    bokehChart
  ],
  [
    /(?:\}\)\(|\bspec = |vegaEmbed\([^,]{1,100},\s*)(?=\{\s*"(?:\$schema|config)")/,
    vegaChart
  ]
];

/** The chart in a MIME bundle that holds one as JSON. */
export function chartInBundle(bundle: Json): IChart | undefined {
  for (const [type, value] of Object.entries(bundle)) {
    if (type.startsWith('application/vnd.plotly.')) {
      const { data, layout } = recordOf(value);
      return plotlyChart(data, layout);
    }
    if (/^application\/vnd\.vega(?:lite)?\./.test(type)) {
      return vegaChart(value);
    }
  }
  return undefined;
}

/** The chart that a script would draw. The script is only searched, never run. */
export function chartInScript(script: string): IChart | undefined {
  for (const [pattern, toChart] of EMBEDDINGS) {
    const match = pattern.exec(script);
    if (match) {
      const [first, end] = jsonAt(script, match.index + match[0].length);
      if (first) {
        return toChart(first, jsonAt(script, end)[0]);
      }
    }
  }
  return undefined;
}

/** The next object or array from `from` on, if it is JSON, and where it ends. */
function jsonAt(script: string, from: number): [value: unknown, end: number] {
  const token = /\\.|["[\]{}]/g;
  token.lastIndex = from;
  let start: number | undefined;
  let depth = 0;
  let inString = false;
  for (let match; (match = token.exec(script));) {
    start ??= match.index;
    inString = inString !== (match[0] === '"');
    if (!inString) {
      depth +=
        Number('[{'.includes(match[0])) - Number(']}'.includes(match[0]));
      if (depth <= 0) {
        break;
      }
    }
  }
  try {
    return [JSON.parse(script.slice(start, token.lastIndex)), token.lastIndex];
  } catch {
    return [undefined, script.length];
  }
}
