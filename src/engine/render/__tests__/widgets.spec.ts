import { ROUTE, shown, stream } from './support';

function view(models: Record<string, [string, object?]>, fallback = '') {
  return shown(
    {
      'application/vnd.jupyter.widget-view+json': { model_id: 'a' },
      'text/plain': fallback
    },
    {
      widget: id =>
        models[id] && { _model_name: `${models[id][0]}Model`, ...models[id][1] }
    }
  );
}

describe('a widget gives its current value', () => {
  it.each<[string, object, string]>([
    [
      'IntSlider',
      { value: 7, max: 10, description: 'n' },
      "IntSlider('n', value=7, max=10)"
    ],
    ['IntSlider', {}, 'IntSlider(value=0)'],
    [
      'Dropdown',
      { _options_labels: ['x', 'y'], index: 1 },
      "Dropdown(value='y', options=['x', 'y'])"
    ],
    [
      'Select',
      { _options_labels: ['x'], index: null },
      "Select(value=null, options=['x'])"
    ],
    [
      'DatePicker',
      { value: { year: 2024, month: 0, date: 5 } },
      'DatePicker(value=2024-01-05)'
    ],
    [
      'FileUpload',
      { value: [{ name: 'a.csv', size: 3, content: 'abc' }] },
      "FileUpload(value=['a.csv'])"
    ],
    [
      'HTML',
      { value: '<b>hi</b><input type=password value=pw>' },
      "HTML('hi [password]')"
    ],
    ['Output', { outputs: [stream('a\rb')] }, 'Output(\nb\n)'],
    ['Any', { _widget_data: [{ type: 'pie' }] }, `[Plotly chart; pie${ROUTE}]`],
    ['Password', { value: 'pw' }, 'Password(value=[hidden])'],
    [
      'TextField',
      { v_model: 'pw', type: 'password' },
      'TextField(value=[hidden])'
    ]
  ])('%s %j', (name, state, expected) => {
    expect(view({ a: [name, state] })).toBe(expected);
  });

  it('inside containers, even one that holds itself', () => {
    const children = ['IPY_MODEL_b', 'IPY_MODEL_a', 'IPY_MODEL_gone'];
    expect(
      view({
        a: ['Tab', { children, titles: ['One'], selected_index: 0 }],
        b: ['Checkbox']
      })
    ).toBe("Tab(selected_index=0, 'One': Checkbox(value=false), Tab(…), ?)");
  });

  it('or says that it is unknown', () => {
    expect(view({}, 'IntSlider(value=1)')).toBe(
      '[widget, state unknown; it began as IntSlider(value=1)]'
    );
    expect(
      view({}, "Box(children=(Password(value='hunter2'),))")
    ).not.toContain('hunter2');
  });
});
