import {
  expect,
  notebookOf,
  openNotebook,
  sourcesOf,
  streamOutput,
  test
} from './support';
import { displayOutput, readSources } from './support/reading';

const showing = (data: object) => ({ outputs: [displayOutput(data)] });

test('the first read of a 20 MB notebook is small', async ({ lab, files }) => {
  const figure = showing({
    'image/png': Buffer.alloc(40_000, 'figure').toString('base64')
  });
  const cells = Array.from({ length: 400 }, (_, i) => ({
    source: `plot_${i} = draw(${i})`,
    ...figure
  }));
  const notebookPath = files.writeNotebook('a.ipynb', cells);
  expect(files.readBytes('a.ipynb').length).toBeGreaterThan(20e6);

  const first = await lab.ok('read_notebook', { notebookPath });
  expect(JSON.stringify(first).length).toBeLessThan(5000);
  expect(first.outline).toContain('392:400 plot_392');
});

test('a folder is searched in sources, outputs, files and unsaved text', async ({
  lab,
  files
}) => {
  const stored = files.writeNotebook('deep/a.ipynb', [
    '1',
    'needle()',
    { outputs: [streamOutput('Needle')] }
  ]);
  const open = files.writeNotebook('b.ipynb', ['']);
  const text = files.write('c.py', 'hay\r\nneedle\r\n');
  files.write('d.txt', 'hay');
  files.write('e.bin', Buffer.from('\xff\xfeneedle', 'latin1'));
  files.write('f.ipynb', '{ needle');
  await (await openNotebook(lab, open)).type(0, 'needle');

  const { entries, note } = await lab.ok('list_directory', {
    path: files.path(),
    search: 'needle',
    recursive: true
  });
  expect(
    entries.sort((a: any, b: any) => a.path.localeCompare(b.path))
  ).toEqual([
    { path: open, type: 'notebook', cellIds: ['c0'] },
    { path: text, type: 'file', lines: [2] },
    { path: stored, type: 'notebook', cellIds: ['c1', 'c2'] }
  ]);
  expect(note).toBe('Files not searched, as binary, broken or over 32 MB: 2.');
});

test('stored HTML is read, and neither runs nor loads anything', async ({
  lab,
  files,
  jupyter
}) => {
  const requests: string[] = [];
  await lab.page.route('**/probe*', route => {
    requests.push(route.request().url());
    return route.abort();
  });
  const probe = `${jupyter.url}probe`;
  const notebookPath = files.writeNotebook('a.ipynb', [
    showing({
      'text/html': `<link rel=stylesheet href="${probe}.css"><script>window.ran = true</script><img src="${probe}.png" onerror="window.ran = true">`
    })
  ]);
  const { cells } = await lab.ok('read_notebook', { notebookPath });
  expect(cells[0].output).toContain(`[img ${probe}.png]`);
  expect(await lab.page.evaluate(() => 'ran' in window)).toBe(false);
  expect(requests).toEqual([]);
});

const KERNEL_OUTPUTS: [source: string, output: string | RegExp][] = [
  [
    `from IPython.display import *
display(Markdown('**b**'), Latex('$x^2$'), JSON({'a': [1]}), HTML('<table><tr><th>a<th>b<tr><td>1<td>2</table>'))`,
    '**b**\n$x^2$\n{"a":[1]}\na|b\n1|2'
  ],
  [
    `print('old')
clear_output(wait=True)
handle = display(Markdown('first'), display_id=True)`,
    'second'
  ],
  ["handle.update(Markdown('second'))", ''],
  [
    `from tqdm import tqdm
for _ in tqdm(range(100), desc='outer', mininterval=0):
    for _ in tqdm(range(100), desc='inner', leave=False, mininterval=0, miniters=50): pass`,
    /^(?:inner.*\n)?outer: 100%\|█+\| 100\/100 \[[^\n]*$/
  ],
  [
    `import matplotlib.pyplot as plt
plt.plot([1, 2], color='red');`,
    /^\[image\/png \d+x\d+, \d+ kB; to see it: open_document with cellId, then a screenshot\]$/
  ],
  [
    `import plotly.express as px
figure = px.bar({'year': [1, 2], 'sales': [3, 4]}, x='year', y='sales', title='Trade')
figure.show('plotly_mimetype')
HTML(figure.to_html(include_plotlyjs=False))`,
    /^(?:\[Plotly chart 'Trade'; bar \(2 points\); x: year; y: sales.*\]\n?){2}$/
  ],
  [
    `import pandas as pd
def load():
    return pd.read_csv('missing.csv')
load()`,
    /^Cell In\[7\], line 4\n--> 4 load\(\)\nCell In\[7\], line 3, in load\(\)\n--> 3 return pd.*\nFile pandas.*\n.*\n\[… \d library frames: pandas\]\nFile pandas.*\n.*\nFileNotFoundError: .*'missing.csv'$/
  ]
];

for (const place of ['open', 'closed']) {
  test(`what a kernel shows in a notebook that is ${place} reads as short text`, async ({
    lab,
    files
  }) => {
    const notebookPath = files.writeNotebook(
      'a.ipynb',
      KERNEL_OUTPUTS.map(([source]) => source)
    );
    if (place === 'open') {
      await lab.open(notebookPath);
    }
    const run = await lab.settle(
      lab.call('run_cell', { notebookPath, all: true })
    );
    expect(run.errorName).toBe('FileNotFoundError');
    const { cells } = await lab.ok('read_notebook', {
      notebookPath,
      outputs: 'full'
    });
    expect(cells.map((cell: any) => cell.output ?? '')).toEqual(
      KERNEL_OUTPUTS.map(([, output]) =>
        output instanceof RegExp ? expect.stringMatching(output) : output
      )
    );
  });
}

test("a figure's selector leads to a screenshot of it, far down a notebook", async ({
  lab,
  files
}) => {
  const red = await lab.page.evaluate(() => {
    const canvas = document.createElement('canvas');
    const context = canvas.getContext('2d')!;
    context.fillStyle = 'red';
    context.fillRect(0, 0, 300, 150);
    return canvas.toDataURL().split(',')[1];
  });
  const filler = Array(60).fill('pass');
  const path = files.writeNotebook('a.ipynb', [
    ...filler,
    showing({ 'image/png': red }),
    ...filler
  ]);
  const { selector } = await lab.ok('open_document', { path, cellId: 'c60' });
  const shot = await lab.page.locator(selector).screenshot();
  const redPixels = await lab.page.evaluate(
    async bytes => {
      const picture = await createImageBitmap(
        new Blob([new Uint8Array(bytes)])
      );
      const context = new OffscreenCanvas(
        picture.width,
        picture.height
      ).getContext('2d')!;
      context.drawImage(picture, 0, 0);
      const { data } = context.getImageData(
        0,
        0,
        picture.width,
        picture.height
      );
      return new Uint32Array(data.buffer).filter(pixel => pixel === 0xff0000ff)
        .length;
    },
    [...shot]
  );
  expect(redPixels).toBeGreaterThan(298 * 148);
});

test('widgets read as the user left them, and never give a password', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    "import ipywidgets as w\nsecret = w.Password()\nw.VBox([w.IntSlider(description='n', max=10), secret])"
  ]);
  await lab.open(notebookPath);
  await lab.settle(lab.call('run_cell', { notebookPath, cellId: 'c0' }));
  const track = lab.page.locator('.noUi-base');
  const { width, height } = (await track.boundingBox())!;
  await lab.page
    .locator('.noUi-handle')
    .dragTo(track, { targetPosition: { x: width * 0.7, y: height / 2 } });
  await lab.page.locator('.jp-Notebook input[type=password]').fill('hunter2');
  await expect
    .poll(
      async () =>
        (await lab.ok('run_code', { notebookPath, code: 'len(secret.value)' }))
          .output
    )
    .toBe('7');

  const { cell } = await lab.ok('read_cell', { notebookPath, cellId: 'c0' });
  expect(cell.output).toBe(
    "VBox(IntSlider('n', value=7, min=0, max=10), Password(value=[hidden]))"
  );
  expect(
    (await lab.ok('read_notebook', { notebookPath, search: 'hunter' })).cells
  ).toEqual([]);
});

test('the context has the selected text, cells and output', async ({
  lab,
  files
}) => {
  const path = files.writeNotebook('a.ipynb', [
    { source: 'total = price', outputs: [streamOutput('first output')] },
    { source: 'b', outputs: [streamOutput('second output')] },
    'c'
  ]);
  const notebook = await openNotebook(lab, path);
  const { keyboard } = lab.page;
  await notebook.type(0, '');
  await keyboard.press('Control+Shift+ArrowLeft');
  expect((await lab.ok('get_context')).currentEditor).toMatchObject({
    path,
    cellId: 'c0',
    selection: 'price'
  });

  await notebook.edit(1, '');
  await keyboard.press('Shift+ArrowDown');
  expect((await lab.ok('get_context')).currentEditor.selectedCellIds).toEqual([
    'c1',
    'c2'
  ]);

  const selectOutputs = async (from: number, to: number) => {
    await lab.page.locator('.jp-OutputArea-output pre').evaluateAll(
      (outputs, [from, to]) => {
        const textIn = (index: number) =>
          document
            .createTreeWalker(outputs[index], NodeFilter.SHOW_TEXT)
            .nextNode()!;
        getSelection()!.setBaseAndExtent(textIn(from), 0, textIn(to), 6);
      },
      [from, to]
    );
    return (await lab.ok('get_context')).outputSelection;
  };
  expect(await selectOutputs(1, 1)).toEqual({
    path,
    cellId: 'c1',
    text: 'second'
  });
  expect(await selectOutputs(0, 1)).toBeUndefined();
});

test('a selected traceback is left out where it could quote a hidden cell', async ({
  lab,
  files
}) => {
  const error = {
    output_type: 'error',
    ename: 'E',
    evalue: '',
    traceback: ['secret()']
  };
  const path = files.writeNotebook('a.ipynb', [
    { outputs: [error] },
    'secret()'
  ]);
  const notebook = await openNotebook(lab, path);
  const select = async () => {
    await lab.page
      .locator('.jp-OutputArea-output pre', { hasText: 'secret' })
      .selectText();
    return (await lab.ok('get_context')).outputSelection?.text;
  };
  expect(await select()).toContain('secret');
  await notebook.evaluate(({ model }) =>
    model.cells.get(1).setMetadata('jupyter_webmcp', { access: 'none' })
  );
  expect(await select()).toBeUndefined();
});

const FORMS: [name: string, save: (text: string) => string][] = [
  ['crlf', text => text.replaceAll('\n', '\r\n')],
  ['bom', text => `\uFEFF${text}`],
  ['no final newline', text => text.trimEnd()],
  ['a #1 at 100%25? & more', text => text],
  ['данные/数据 ملف', text => text]
];

test('a text file is read and changed in the form that it was saved in', async ({
  lab,
  files
}) => {
  for (const [name, save] of FORMS) {
    await test.step(name, async () => {
      const text = 'x = 1\né\n';
      const filePath = files.write(`${name}.py`, save(text));
      const { content } = await lab.ok('read_file', { filePath });
      expect(content.trimEnd()).toBe(text.trimEnd());
      await lab.ok('write_file', {
        filePath,
        find: 'x = 1\n',
        replace: 'x = 2\ny = 3\n'
      });
      expect(files.read(`${name}.py`)).toBe(save('x = 2\ny = 3\né\n'));
    });
  }
});

test('a notebook is read and changed in whatever form it was saved', async ({
  lab,
  files
}) => {
  for (const [name, save] of FORMS) {
    await test.step(name, async () => {
      const json = JSON.stringify(notebookOf(['x = 1', 'é']), null, 1);
      const notebookPath = files.write(`${name}.ipynb`, save(`${json}\n`));
      expect(await readSources(lab, notebookPath)).toEqual(['x = 1', 'é']);
      await lab.ok('edit_cell', {
        notebookPath,
        cellId: 'c0',
        find: '1',
        replace: '2'
      });
      expect(sourcesOf(files.readNotebook(`${name}.ipynb`))).toEqual([
        'x = 2',
        'é'
      ]);

      await lab.ok('open_document', { path: notebookPath });
      expect(await readSources(lab, notebookPath)).toEqual(['x = 2', 'é']);
    });
  }
  expect(await lab.dialogs()).toEqual([]);
});
