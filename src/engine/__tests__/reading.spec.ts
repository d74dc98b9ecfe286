import { notebookOf } from './support/notebookJson';
import { notebookPages, pagesOf } from './support/paging';
import type { Result } from './support/world';
import {
  HIDDEN,
  PLACES,
  sourcesOf,
  streamOutput,
  World,
  worldWith
} from './support/world';

const markdown = (source: string) => ({ cell_type: 'markdown', source });
const showing = (data: object) => ({
  outputs: [{ output_type: 'display_data', data, metadata: {} }]
});

describe.each(PLACES)('in a notebook that is %s', place => {
  test('10,000 printed lines come back as their head and tail, and paging gives the rest', async () => {
    const text = Array.from({ length: 10_000 }, (_, i) => i).join('\n');
    const { agent, notebookPath } = worldWith(place, [
      { source: 'count()', outputs: [streamOutput(text)] }
    ]);
    const { cells } = await agent.ok('read_notebook', { notebookPath });
    expect(cells[0].output).toMatch(
      /^0\n1\n[^]{0,200}cut: read_cell\][^]{0,200}\n9999$/
    );

    const target = { notebookPath, cellId: 'c0' };
    const [first, ...rest] = await pagesOf(agent, 'read_cell', target);
    const [head, tail] = first.cell.output.split(
      new RegExp(
        `\\[… \\d+ characters cut: read_cell offset=${first.nextOffset}\\]`
      )
    );
    expect(tail).toMatch(/\n9999$/);
    const whole = head + rest.map(page => page.cell.output).join('');
    expect(whole === text).toBe(true);
  });

  test('plain text comes page by page, without the hidden cells', async () => {
    const many = Array.from({ length: 60 }, (_, i) => `${'x'.repeat(50)}${i}`);
    const { world, agent, notebookPath } = worldWith(place, [
      markdown('# Title'),
      { source: 'print(1)\nprint(2)', outputs: [streamOutput('1\n2\n')] },
      { source: 'secret', ...HIDDEN },
      'y'.repeat(5000),
      ...many
    ]);
    world.state.setSettings({ maxResultLength: 2000 });
    const pages = await notebookPages(agent, { notebookPath, asText: true });
    expect(pages.filter(page => page.truncated)).toEqual([]);
    const text = pages.map(page => page.text).join('\n');
    const [, long, offset] = /\n(y+)\n.*offset=(\d+)/.exec(text)!;
    expect(long).toHaveLength(Number(offset));
    expect(text).toBe(
      [
        '@0 markdown\n# Title\n@1\nprint(1)\nprint(2)\n=> 1\n2',
        `@3\n${long}\n[… cut: read_cell cellId=c3 offset=${offset}]`,
        ...many.map((source, i) => `@${i + 4}\n${source}`)
      ].join('\n')
    );
  });

  test('saved widgets read with no kernel', async () => {
    const state = { a: { model_name: 'IntSliderModel', state: { value: 7 } } };
    const view = showing({
      'application/vnd.jupyter.widget-view+json': { model_id: 'a' },
      'text/plain': 'IntSlider(value=0)'
    });
    const { world, agent, notebookPath } = worldWith(place, [view], {
      metadata: {
        widgets: { 'application/vnd.jupyter.widget-state+json': { state } }
      }
    });
    world.server.at(notebookPath)?.shutDown();
    const { cells } = await agent.ok('read_notebook', { notebookPath });
    expect(cells[0].output).toBe('IntSlider(value=7)');
  });

  test('a read has the latest text', async () => {
    const { agent, notebookPath, rewrite } = worldWith(place, ['x']);
    await agent.ok('read_notebook', { notebookPath });
    rewrite(0, 'x = 1');
    expect(
      sourcesOf(await agent.ok('read_notebook', { notebookPath }))
    ).toEqual(['x = 1']);
  });
});

test('the first read of a notebook full of figures is small, and paging reaches every cell', async () => {
  const figure = showing({ 'image/png': btoa('figure'.repeat(200)) });
  const cells = Array.from({ length: 400 }, (_, i) => ({
    source: `plot_${i} = draw(${i})`,
    ...figure
  }));
  const { agent, notebookPath } = worldWith('closed', cells);
  const first = await agent.ok('read_notebook', { notebookPath });
  expect(JSON.stringify(first).length).toBeLessThan(5000);
  expect(first.outline).toContain('392:400 plot_392');
  const pages = await notebookPages(agent, { notebookPath });
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.flatMap(sourcesOf)).toEqual(sourcesOf({ cells }));
});

test.each(['closed', 'open'] as const)(
  'a section, an execution label and an assignment are each found at once in a notebook that is %s',
  async place => {
    const cells: Result[] = Array.from({ length: 300 }, (_, i) => ({
      source: `step(df, ${i})`,
      execution_count: 1000 + i
    }));
    cells[0] = markdown('# Loading');
    cells[40] = { source: 'df = load()\nrows[12]' };
    cells[77].execution_count = 12;
    cells[90].outputs = [
      { output_type: 'error', ename: 'KeyError', evalue: 'city', traceback: [] }
    ];
    cells[200] = markdown('Evaluation\n==========');
    cells[205] = markdown('<h1>Summary</h1>');
    const { agent, notebookPath } = worldWith(place, cells);
    const read = (args = {}) =>
      agent.ok('read_notebook', { notebookPath, ...args });
    const found = async (args: object) =>
      (await read(args)).cells.map((cell: Result) => cell.index);

    const { outline, failedCells } = await read();
    expect(failedCells).toEqual([
      { index: 90, id: 'c90', errorName: 'KeyError' }
    ]);
    const [, start, end] = /^(\d+):(\d+) # Evaluation$/m
      .exec(outline)!
      .map(Number);
    expect(await found({ start, end })).toEqual([200, 201, 202, 203, 204]);
    expect(await found({ search: '[12]' })).toEqual([77]);
    expect(await found({ search: 'df =' })).toEqual([40]);
    expect(await found({ search: 'keyerror: city' })).toEqual([90]);
  }
);

test('stored HTML comes back as bounded text', async () => {
  const { agent, notebookPath } = worldWith('closed', [
    showing({ 'text/html': '<p>A paragraph of <b>text</b>.</p>'.repeat(3000) })
  ]);
  const { cell, nextOffset } = await agent.ok('read_cell', {
    notebookPath,
    cellId: 'c0'
  });
  expect(cell.output).toMatch(
    /^\[text\/html, 102 kB, as text\]\nA paragraph of text.\n/
  );
  expect(cell.output.length).toBeLessThan(10_000);
  expect(nextOffset).toBeGreaterThan(0);
});

test('a notebook with a byte-order mark and a long line is read exactly, and changed', async () => {
  const world = new World();
  const long = `s = '${'😀é x'.repeat(10_000)}'`;
  const json = JSON.stringify(notebookOf(['x = 1', long]));
  const notebookPath = world.write('a.ipynb', `\uFEFF${json}`);
  const pages = await pagesOf(world.agent, 'read_cell', {
    notebookPath,
    cellId: 'c1'
  });
  expect(pages.map(page => page.cell.source).join('') === long).toBe(true);
  await world.agent.ok('edit_cell', {
    notebookPath,
    cellId: 'c0',
    find: '1',
    replace: '2'
  });
  expect(sourcesOf(world.readNotebook(notebookPath))).toEqual(['x = 2', long]);
});

describe.each(PLACES.slice(1))('a notebook that is %s', place => {
  const cell = { cellId: 'c1' };

  test.each([
    ['read_cell', cell, ['c1']],
    ['read_notebook', { start: 1, end: 2 }, ['c1']],
    ['edit_cell', { ...cell, find: '1', replace: '7' }, ['c1']],
    ['edit_cell', { ...cell, position: 'end' }, ['c1']],
    [
      'edit_notebook',
      { edits: [{ action: 'clear_outputs', ...cell }] },
      ['c1']
    ],
    ['add_cell', { content: '7', referenceCellId: 'c1' }, []],
    ['save_notebook', {}, []]
  ])(
    "sends no other cell's outputs for %s %j",
    async (tool, args, expected) => {
      const { world, agent, notebookPath } = worldWith(
        place,
        ['0', '1', '2'].map(source => ({
          source,
          outputs: [streamOutput(`output of c${source}`)]
        }))
      );
      const sent = new Set<string>();
      world.inTransit = (_call, _direction, answer) =>
        JSON.stringify(answer ?? '')
          .match(/(?<=output of )c\d/g)
          ?.forEach(id => sent.add(id));
      await agent.ok(tool, { notebookPath, ...args });
      expect([...sent]).toEqual(expected);
    }
  );
});
