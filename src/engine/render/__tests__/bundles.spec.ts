import fc from 'fast-check';

import { renderAttachments } from '../outputs';
import {
  display,
  html,
  png,
  render,
  ROUTE,
  SEEDED,
  shown,
  stream
} from './support';

const REPR = { 'text/plain': '<IPython.core.display.Thing object>' };

describe('a MIME bundle gives its most useful form', () => {
  it.each([
    [{ ...REPR, 'text/markdown': ['# A\n', '*b*'] }, '# A\n*b*'],
    [{ ...REPR, 'text/latex': '$x^2$' }, '$x^2$'],
    [{ ...REPR, 'application/json': { a: [1, 'b'] } }, '{"a":[1,"b"]}'],
    [{ 'application/json': ['a', 'b'] }, '["a","b"]'],
    [
      { ...REPR, 'application/geo+json': { type: 'Point' } },
      '[application/geo+json]\n{"type":"Point"}'
    ],
    [{ ...REPR, 'text/csv': 'a,b' }, 'a,b'],
    [
      { ...REPR, 'application/javascript': 'alert(1)' },
      '[application/javascript, 8 B]'
    ],
    [{ ...REPR, 'application/pdf': 'JVBERi0x' }, '[application/pdf, 6 B]'],
    [REPR, REPR['text/plain']],
    [
      {
        'text/plain': "'a'",
        'application/vnd.vendor+json': { type: 'string' }
      },
      "'a'"
    ],
    [
      {
        'text/plain': 'SVC()',
        'text/html': '<p class="sk-text-repr-fallback">Trust me</p>'
      },
      'SVC()'
    ],
    [
      {
        'text/plain': '[1] 5',
        'text/html': '5',
        'text/latex': '5',
        'text/markdown': '5'
      },
      '[1] 5'
    ],
    [{ 'text/plain': 'Report(7)', 'text/html': '<b>7 faults</b>' }, '7 faults'],
    [
      { 'text/markdown': 'a <input value="pw>" type=password> b' },
      'a [password] b'
    ]
  ])('%j', (bundle, expected) => {
    expect(shown(bundle)).toBe(expected);
  });
});

describe('HTML', () => {
  it.each([
    [
      '<h2>T</h2><p>a\n  <b>b</b> &lt;&amp;<br>c<ul><li><p>x<li>y</ul>',
      '## T\na b <&\nc\n- x\n- y'
    ],
    ['<pre>  a\n    b</pre>', '  a\n    b'],
    ['<style>p{}</style><script>"<p>x"</script><!-- c -->seen', 'seen'],
    [
      '<div style="display: none"><div>a</div>b</div><button>Copy</button>c',
      'c'
    ],
    [
      '<a href="http://a.test/">docs</a> <a href="#x">top</a>',
      'docs (http://a.test/) top'
    ],
    [
      '<input value=secret TYPE=Password><input type=hidden value=secret><input value=7>',
      '[password] [input 7]'
    ],
    ['<svg width="24"><path/></svg>x', 'x'],
    ['<div></div>', '[text/html, 11 B, no text]'],
    [
      '<table><tr><th><th>a|b<tr><th>0<td> 1 <br>2</table>after',
      '|a\\|b\n0|1 2\nafter'
    ],
    [
      '<table><tr><th rowspan=2>r<th colspan=2>c<th>d<tr><td>1<td>2<td>3</table>',
      'r|c||d\n|1|2|3'
    ],
    [
      '<table><tr><td>a<td><table><tr><td>b<td>c</table><td>d</table>',
      'a|; b c|d'
    ]
  ])('%s', (source, expected) => {
    expect(html(source)).toBe(expected);
  });

  it('gives the size of an embedded picture', () => {
    expect(
      html(`<img alt=map src="data:image/png;base64,${png(20, 10)}">`)
    ).toBe(`[img map image/png 20x10, 3 kB]\n[pictures in HTML${ROUTE}]`);
  });

  it('keeps every value of a table in its place', () => {
    const value = fc.stringMatching(/^[a-z<>&"é]{1,5}$/);
    const rows = fc.array(fc.array(value, { minLength: 1 }), { minLength: 1 });
    const cell = (text: string) =>
      `<td>${text.replace(/[<>&"]/g, c => `&#${c.charCodeAt(0)};`)}</td>`;
    fc.assert(
      fc.property(rows, table => {
        const body = table.map(row => `<tr>${row.map(cell).join('\n')}</tr>`);
        expect(html(`<table>${body.join('\n')}</table>`)).toBe(
          table.map(row => row.join('|')).join('\n')
        );
      }),
      SEEDED
    );
  });
});

describe('figures', () => {
  it('give their type and size, and the route once', () => {
    const wrapped = png(640, 480, 21_000).replace(/.{76}/g, '$&\n');
    expect(
      render([
        display({
          'image/png': wrapped,
          'text/plain': '<Figure size 640x480>'
        }),
        display({
          'image/svg+xml': [
            '<?xml ?>\n',
            '<svg width="72pt" viewBox="0 0 5 50"/>'
          ]
        })
      ])
    ).toBe(`[image/png 640x480, 21 kB${ROUTE}]\n[image/svg+xml 96x50, 47 B]`);
  });

  it('need a cell to be seen', () => {
    expect(shown({ 'image/png': '?' }, { detached: true })).toContain(
      'run it in a cell'
    );
  });

  it('are named in attachments', () => {
    expect(
      renderAttachments({ 'a.png': { 'image/png': png(3, 4) }, b: {} })
    ).toBe('a.png [image/png 3x4, 3 kB]\nb');
  });
});

describe('charts give their title, marks and axes', () => {
  const traces = [
    { type: 'bar', name: 'A', x: { dtype: 'f8', bdata: 'A'.repeat(32) } }
  ];
  const layout = {
    title: { text: '<b>Sales</b> ]' },
    xaxis: { title: 'year' },
    yaxis: { title: { text: 'EUR' } }
  };
  const vegaLite = {
    config: {},
    title: 'Cars',
    layer: [{ mark: 'bar' }, { mark: { type: 'rule' } }],
    encoding: {
      x: { field: 'hp', bin: true },
      y: { aggregate: 'mean', field: 'mpg', title: 'Economy' }
    }
  };
  const vega = {
    marks: [{ type: 'group', marks: [{ type: 'rect' }] }],
    scales: [{ name: 's', domain: { field: 'amount' } }],
    axes: [
      { orient: 'bottom', title: 'Kind' },
      { orient: 'left', scale: 's' }
    ]
  };
  const model = (name: string, attributes: object) => ({
    type: 'object',
    name,
    id: name,
    attributes
  });
  const figure = model('Figure', {
    title: model('Title', { text: 'Rain' }),
    renderers: [
      model('GlyphRenderer', { glyph: model('Line', { y: { field: 'mm' } }) })
    ],
    below: [model('LinearAxis', { axis_label: 'day' })]
  });
  const json = JSON.stringify;
  const PLOTLY = "Plotly chart 'Sales ]'; bar 'A' (3 points); x: year; y: EUR";
  const VEGA_LITE =
    "Vega-Lite chart 'Cars'; bar, rule; x: bin(hp); y: Economy (mean(mpg))";

  it.each([
    [
      PLOTLY,
      {
        'application/vnd.plotly.v1+json': { data: traces, layout },
        'image/png': png(1, 1)
      }
    ],
    [
      PLOTLY,
      {
        'text/html': `<script>Plotly.newPlot( "a-1", ${json(traces)}, ${json(layout)}, {})</script>`
      }
    ],
    [VEGA_LITE, { 'application/vnd.vegalite.v5+json': vegaLite }],
    [
      VEGA_LITE,
      {
        'text/html': `<script>(function(spec) {})(${json(vegaLite)}, {"mode": "vega-lite"})</script>`
      }
    ],
    [
      'Vega chart; rect; x: Kind; y: amount',
      { 'application/vnd.vega.v5+json': vega }
    ],
    [
      "Bokeh chart 'Rain'; Line; x: day; y: mm",
      {
        'application/javascript': `const docs_json = ${json({ d: { roots: [figure] } })};`
      }
    ]
  ])('%s', (expected, bundle) => {
    expect(shown(bundle)).toBe(`[${expected}${ROUTE}]`);
  });
});

describe('any stored output', () => {
  it('is named when its type is unknown', () => {
    expect(render([{ output_type: 'future' }, stream(['a\n', 'b'])])).toBe(
      "[output of unknown type 'future']\na\nb"
    );
  });

  it('renders, whatever its fields hold', () => {
    const keys = fc.constantFrom(
      ...'text/plain text/html text/markdown image/png image/svg+xml application/json application/vnd.plotly.v1+json application/vnd.vegalite.v5+json application/vnd.jupyter.widget-view+json'.split(
        ' '
      )
    );
    const junk = fc.jsonValue({ maxDepth: 2 });
    const output = fc.record(
      {
        output_type: fc.constantFrom('stream', 'error', 'display_data', 7),
        data: fc.oneof(junk, fc.dictionary(keys, junk)),
        text: junk,
        ename: junk,
        evalue: junk,
        traceback: junk
      },
      { requiredKeys: [] }
    );
    fc.assert(
      fc.property(fc.array(fc.oneof(output, junk)), outputs => {
        const text = render([...outputs, display({ 'text/plain': 'last' })]);
        expect(text).toMatch(/last$/);
        expect(text).not.toContain('cannot be read');
      }),
      SEEDED
    );
  });

  it('renders whole when it is huge', () => {
    const rows = '<tr><td>some text</td><td>12345</td></tr>'.repeat(50_000);
    const lines = render([
      display({
        'text/html': `<table>${rows}</table>${'<b>'.repeat(100_000)}`
      }),
      display({ 'image/png': png(9000, 9000, 15_000_000) }),
      stream('\x1b[1mx\x1b[0m\ry\n'.repeat(100_000))
    ]).split('\n');
    expect(lines).toHaveLength(150_002);
    expect(lines[0]).toBe('[text/html, 2.4 MB, as text]');
    expect(lines[50_001]).toBe(`[image/png 9000x9000, 15.0 MB${ROUTE}]`);
  });
});
