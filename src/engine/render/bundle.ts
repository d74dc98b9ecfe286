import { describeChart } from './charts/chart';
import { chartInBundle, chartInScript } from './charts/find';
import { htmlText } from './html';
import { describeData, imageTypeOf } from './images';
import type { Json } from './values';
import { textOf } from './values';

const LARGE_HTML = 50_000;
/** Such as `<Figure size 640x480>` or `alt.Chart(...)`. */
const OBJECT_REPR =
  /^(?:<[^\n]*>|[\w.]+\(\.\.\.\)|plot without title|Figure\(\d+x\d+\))?$/;
/** With this class, scikit-learn and xarray say that their plain text is the readable form. */
const PREFERS_PLAIN = 'text-repr-fallback';
/** Bokeh's loading notice, and the empty element that its next output fills. */
const BOKEH_SCAFFOLD =
  /Loading BokehJS \.\.\.<|data-root-id="[^"]*"[^<>]*><\/div>\s*$/;
const SCRIPT = 'application/javascript';

/** Gives the placeholder of something that only a screenshot shows. */
export type Figure = (description: string) => string;

/** The most useful form of a MIME bundle. */
export function renderBundle(bundle: Json, figure: Figure): string {
  const chart = chartInBundle(bundle) ?? chartInScript(textOf(bundle[SCRIPT]));
  if (chart) {
    return figure(describeChart(chart));
  }
  if (isScaffold(bundle)) {
    return '';
  }
  const repr = textOf(bundle['text/plain']);
  const plain = OBJECT_REPR.test(repr.trim()) ? '' : repr;
  const imageType = imageTypeOf(bundle);
  if (imageType) {
    const image = figure(describeData(imageType, bundle[imageType]));
    const caption = markupOf(bundle) || plain;
    return caption ? `${caption}\n${image}` : image;
  }
  return (
    fromHtml(bundle, plain, figure) ||
    markupOf(bundle) ||
    jsonOf(bundle['application/json']) ||
    plain ||
    fromOtherTypes(bundle) ||
    repr
  );
}

function isScaffold(bundle: Json): boolean {
  const html = textOf(bundle['text/html']);
  return (
    'application/vnd.bokehjs_load.v0+json' in bundle ||
    (html.length < 2000 && BOKEH_SCAFFOLD.test(html))
  );
}

function markupOf(bundle: Json): string {
  // R sends every value in all of these forms, and prints it best as plain text.
  const inEveryForm = ['html', 'markdown', 'latex', 'plain'].every(
    form => `text/${form}` in bundle
  );
  const markdown = textOf(bundle['text/markdown']);
  return inEveryForm
    ? textOf(bundle['text/plain'])
    : withoutPasswords(markdown) || textOf(bundle['text/latex']);
}

/** Markdown can hold HTML. */
function withoutPasswords(markdown: string): string {
  return markdown.replace(
    /<input\b(?:"[^"]{0,2000}"|'[^']{0,2000}'|[^<>"']){0,2000}>?/gi,
    tag => (/password/i.test(tag) ? '[password]' : tag)
  );
}

function fromHtml(bundle: Json, plain: string, figure: Figure): string {
  const html = textOf(bundle['text/html']);
  if (!html || (plain && html.includes(PREFERS_PLAIN))) {
    return '';
  }
  const { text, scripts, hasTable, hasPicture } = htmlText(html);
  const charts = scripts.flatMap(script => chartInScript(script) ?? []);
  if (!charts.length && !hasTable && markupOf(bundle)) {
    return '';
  }
  const size = (): string => describeData('text/html', html);
  const lines = [
    text && html.length > LARGE_HTML ? `[${size()}, as text]` : '',
    text,
    ...charts.map(chart => figure(describeChart(chart))),
    hasPicture && !charts.length ? figure('pictures in HTML') : ''
  ].filter(Boolean);
  return lines.join('\n') || (plain || hasTable ? '' : `[${size()}, no text]`);
}

function jsonOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

function fromOtherTypes(bundle: Json): string {
  const types = Object.keys(bundle).filter(type => type !== 'text/plain');
  const json = types.find(
    type => type.endsWith('+json') && typeof bundle[type] === 'object'
  );
  if (json) {
    return `[${json}]\n${jsonOf(bundle[json])}`;
  }
  const text = types.find(type => /^text\/(?!html|javascript)/.test(type));
  if (text) {
    return textOf(bundle[text]);
  }
  return types.length ? `[${describeData(types[0], bundle[types[0]])}]` : '';
}
