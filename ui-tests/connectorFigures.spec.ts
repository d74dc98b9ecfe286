import { expect } from './support';
import { pngSize } from './support/agent';
import {
  cellShowing,
  inspect,
  PLOTLY,
  RED,
  VEGA_LITE
} from './support/connectorFigures';
import { test } from './support/connectorFixtures';
import { waitForFile } from './support/notebookPage';

const svg = (attributes: string, body: string) => ({
  'image/svg+xml': `<svg ${attributes}>${body}</svg>`
});
const LEFT_HALF = `<rect width="50%" height="100%" fill="${RED}"/>`;

test('huge, wrapped, transparent, vector and broken figures arrive scaled, or are named', async ({
  jupyter,
  lab,
  files,
  startAgent
}) => {
  const agent = await startAgent(jupyter);
  const [huge, small, noise] = await lab.page.evaluate(red => {
    return [9000, 40, 1500].map(width => {
      const canvas = document.createElement('canvas');
      Object.assign(canvas, { width, height: width / 2 });
      const context = canvas.getContext('2d')!;
      context.fillStyle = red;
      context.fillRect(0, 0, width / 2, width);
      if (width === 1500) {
        const pixels = context.createImageData(width, width / 2);
        pixels.data.forEach((_, i) => (pixels.data[i] = Math.random() * 256));
        context.putImageData(pixels, 0, 0);
      }
      return canvas.toDataURL().split(',')[1];
    });
  }, RED);
  const wrapped = small.match(/.{1,20}/g)!.map(line => `${line}\r\n`);
  const probe = `${jupyter.url}from-an-output`;
  const notebookPath = files.writeNotebook('a.ipynb', [
    cellShowing(
      { 'image/png': huge },
      { 'text/plain': 'no figure' },
      { 'image/png': 'bm90IGEgUE5H' },
      { 'image/png': wrapped },
      svg('width="100%" viewBox="0 0 2 1"', LEFT_HALF),
      { 'image/svg+xml': '<svg><unclosed></svg>' },
      svg(
        `xmlns="http://www.w3.org/2000/svg" width="6000pt" height="3000pt" onload="fetch('${probe}')"`,
        `${LEFT_HALF}<script>fetch('${probe}')</script><image href="${probe}" width="1" height="1"/>`
      ),
      { 'image/png': small }
    ),
    cellShowing({ 'image/png': noise }),
    cellShowing(...Array(1000).fill({ 'image/png': small }))
  ]);
  const read = (cellId: string) =>
    agent.reply('read_cell', { notebookPath, cellId });

  const { images, result, text } = await read('c0');
  expect(images.map(pngSize)).toEqual([
    [1568, 784],
    [40, 20],
    [640, 320],
    [1568, 784]
  ]);
  for (const image of images) {
    const { red, white } = await inspect(lab.page, image);
    expect(red).toBeCloseTo(0.5, 1);
    expect(white).toBeCloseTo(0.5, 1);
  }
  expect(result.imagesOmitted).toEqual([
    'figure 2 of cell c0: could not be decoded',
    'figure 5 of cell c0: could not be decoded',
    'figure 7 of cell c0: over 4 a call'
  ]);
  expect(text).not.toContain(small);
  expect(jupyter.log()).not.toContain('from-an-output');

  const [photo] = (await read('c1')).images;
  expect(photo.mimeType).toBe('image/jpeg');
  expect(await inspect(lab.page, photo)).toMatchObject({ width: 1500 });
  const many = await read('c2');
  expect(many.images).toHaveLength(4);
  expect(many.result.imagesOmitted.at(-1)).toBe('and 984 more');
  expect((await agent.reply('read_notebook', { notebookPath })).images).toEqual(
    []
  );
});

test('run_code and wait_for_result carry figures, also when the code fails', async ({
  jupyter,
  lab,
  files,
  startAgent
}) => {
  const agent = await startAgent(jupyter);
  const notebookPath = files.writeNotebook('a.ipynb', ['']);
  const show = `from IPython.display import SVG, display
display(SVG('<svg width="800" height="100">${LEFT_HALF}</svg>'))`;
  const { pendingId } = await agent.call('run_code', {
    notebookPath,
    code: `${waitForFile('go')}\n${show}`,
    timeout: 0
  });
  files.write('go', '');
  const waited = await agent.reply('wait_for_result', { pendingId });
  expect(waited.images.map(pngSize)).toEqual([[800, 100]]);
  const code = `${show}\n1 / 0`;
  const failed = await agent.reply('run_code', { notebookPath, code });
  expect(failed.isError).toBe(true);
  expect((await inspect(lab.page, failed.images[0])).red).toBeCloseTo(0.5, 1);
});

test('Plotly and Vega charts arrive once the page draws them', async ({
  jupyter,
  lab,
  files,
  startAgent
}) => {
  const agent = await startAgent(jupyter);
  const notebookPath = files.writeNotebook('a.ipynb', [PLOTLY, VEGA_LITE]);
  const closed = await agent.reply('run_cell', { notebookPath, cellId: 'c1' });
  expect(closed.images).toEqual([]);
  expect(closed.result.imagesOmitted[0]).toMatch(/cell c1.*open_document/);

  await agent.ok('open_document', { path: notebookPath, cellId: 'c1' });
  // The first use of a library can take longer than a call waits for a chart.
  await lab.page.locator('.vega-embed .marks').waitFor();
  await agent.ok('run_cell', { notebookPath, cellId: 'c0' });
  await lab.page.locator('.js-plotly-plot .main-svg').first().waitFor();
  const replies = [
    await agent.reply('read_cell', { notebookPath, cellId: 'c1' }),
    await agent.reply('run_cell', { notebookPath, all: true })
  ];
  const images = replies.flatMap(reply => reply.images);
  expect(images).toHaveLength(3);
  for (const image of images) {
    expect((await inspect(lab.page, image)).red).toBeGreaterThan(0.2);
  }

  const plot = (trace: string) =>
    agent.reply('run_cell', { notebookPath, content: `go.Figure(${trace})` });
  // Only the colour bar is red, with a gradient that another layer defines.
  const bar = await plot(
    `go.Heatmap(z=[[1]], opacity=0, colorscale=['${RED}', '${RED}'])`
  );
  expect((await inspect(lab.page, bar.images[0])).red).toBeGreaterThan(0.005);
  const scene = await plot('go.Surface(z=[[1, 2], [3, 1]])');
  expect(scene.images).toEqual([]);
  expect(scene.result.imagesOmitted[0]).toContain('3D scene');
});
