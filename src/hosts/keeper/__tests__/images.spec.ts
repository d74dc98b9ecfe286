import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { imageDimensionsFromData } from 'image-dimensions';
import { encode as encodeJpeg } from 'jpeg-js';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';

import { finish, pass, World } from '../../../engine/__tests__/support/world';
import type { Image } from '../../../engine/results/figureImages';
import type { PainterWorker } from '../images';
import { Images } from '../images';
import { answer } from '../painter/answer';

const read = (file: string) => readFileSync(require.resolve(file));
const FONT = read(
  '@fontsource/dejavu-sans/files/dejavu-sans-latin-400-normal.woff2'
);

beforeAll(() => initWasm(read('@resvg/resvg-wasm/index_bg.wasm')));

/** Images whose worker draws in this thread, unless it `hangs`. */
function imagesWith({ hangs = false } = {}) {
  const workers = { started: 0, ended: 0 };
  const images = new Images(() => {
    workers.started++;
    const worker: any = {
      postMessage: (message: any) =>
        hangs || worker.onmessage({ data: answer(message, FONT) }),
      terminate: () => workers.ended++
    };
    return worker as PainterWorker;
  });
  const draw = (...bundles: Record<string, any>[]) =>
    finish(images.draw(bundles.map(data => ({ cellId: 'c0', data }))));
  return { draw, images, workers };
}

const { draw } = imagesWith();

function svgOf(width: number, height: number, body: string): string {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${body}</svg>`;
}

/** Transparent but for `body`. */
function png(width = 4, height = 2, body = '<rect width="1" height="1"/>') {
  const bytes = new Resvg(svgOf(width, height, body)).render().asPng();
  return { 'image/png': Buffer.from(bytes).toString('base64') };
}

function noise(side: number): string {
  const data = randomBytes(side * side * 4);
  return encodeJpeg({ data, width: side, height: side }).data.toString(
    'base64'
  );
}

function sizeOf({ data }: Image) {
  return imageDimensionsFromData(Uint8Array.from(Buffer.from(data, 'base64')))!;
}

function pixelsOf(image: Image): number[] {
  const { width, height } = sizeOf(image);
  const href = `data:${image.mimeType};base64,${image.data}`;
  const body = `<image width="${width}" height="${height}" href="${href}"/>`;
  return [...new Resvg(svgOf(width, height, body)).render().pixels];
}

test('a transparent PNG comes on white, at its own size', async () => {
  const { images, omitted } = await draw({ 'text/plain': 'x' }, png(2, 1));
  expect(images.map(pixelsOf)).toEqual([[0, 0, 0, 255, 255, 255, 255, 255]]);
  expect(omitted).toEqual([]);
});

test('a large image is reduced, and keeps all its thin lines', async () => {
  const xs = Array.from({ length: 20 }, (_, i) => 100 + i * 401);
  const lines = xs.map(x => `<rect x="${x}" width="1" height="40"/>`);
  const [image] = (await draw(png(9000, 40, lines.join('')))).images;
  expect(sizeOf(image)).toEqual({ type: 'png', width: 1568, height: 7 });
  const row = pixelsOf(image)
    .slice(3 * 1568 * 4, 4 * 1568 * 4)
    .filter((_, i) => i % 4 === 0);
  const starts = row.filter((red, x) => red < 245 && row[x - 1] >= 245);
  expect(starts).toHaveLength(xs.length);
});

test('a photograph comes as a JPEG, and so does a PNG that would be too large', async () => {
  const href = `data:image/jpeg;base64,${noise(700)}`;
  const grainy = png(
    700,
    700,
    `<image width="700" height="700" href="${href}"/>`
  );
  const { images } = await draw({ 'image/jpeg': noise(16) }, grainy);
  expect(images.map(image => [image.mimeType, sizeOf(image)])).toEqual([
    ['image/jpeg', { type: 'jpeg', width: 16, height: 16 }],
    ['image/jpeg', { type: 'jpeg', width: 700, height: 700 }]
  ]);
});

test('a small SVG is enlarged, and its text is drawn whatever font it names', async () => {
  const { images, omitted } = await draw(
    { 'image/svg+xml': '<svg viewBox="0 0 4 2"><circle r="1"/></svg>' },
    ...['Times,serif', 'monospace', 'Nonesuch'].map(family => ({
      'image/svg+xml': svgOf(
        20,
        40,
        `<text y="20" font-family="${family}">αb</text>`
      )
    }))
  );
  expect(omitted).toEqual([]);
  expect(images.map(sizeOf).slice(0, 2)).toMatchObject([
    { width: 640, height: 320 },
    { width: 320, height: 640 }
  ]);
});

test('each figure that is left out is named, with the reason', async () => {
  const whole = Buffer.from(png()['image/png'], 'base64');
  const huge = Buffer.from(whole);
  huge.writeUInt32BE(2 ** 30, 16);
  const { images, omitted } = await draw(
    { 'application/vnd.plotly.v1+json': {} },
    { 'image/webp': 'AAAA' },
    { 'image/png': 'not base64 "/>' },
    { 'image/png': whole.subarray(0, 40).toString('base64') },
    { 'image/jpeg': noise(64).slice(0, 400) },
    { 'image/png': huge.toString('base64') },
    { 'image/svg+xml': '<svg><g></svg>' },
    ...Array.from({ length: 5 }, () => png())
  );
  expect(images).toHaveLength(4);
  expect(omitted).toEqual([
    expect.stringMatching(/^figure 1 of cell c0: only a page.*open_document/),
    expect.stringMatching(/^figure 2 of cell c0: only a page can draw a WebP/),
    'figure 3 of cell c0: could not be decoded',
    'figure 4 of cell c0: could not be decoded',
    'figure 5 of cell c0: is blank, or could not be decoded',
    'figure 6 of cell c0: over 50 megapixels',
    'figure 7 of cell c0: could not be decoded',
    'figure 12 of cell c0: over 4 a call'
  ]);
});

test('the worker starts at the first figure that needs it, and ends when it is idle', async () => {
  const { draw, workers } = imagesWith();
  const opaque = png(4, 2, '<rect width="4" height="2"/>');
  expect((await draw(opaque)).images[0].data).toBe(opaque['image/png']);
  expect(workers.started).toBe(0);
  await draw(png());
  await draw(png());
  expect(workers).toEqual({ started: 1, ended: 0 });
  await pass(20_000);
  expect(workers).toEqual({ started: 1, ended: 1 });
  expect((await draw(png())).images).toHaveLength(1);
});

test('a worker that hangs is ended', async () => {
  const { draw, workers } = imagesWith({ hangs: true });
  expect((await draw(png())).omitted).toEqual([
    'figure 1 of cell c0: out of time'
  ]);
  await pass(10);
  expect(workers.ended).toBe(1);
});

test.each(['no page', 'a frozen page'])(
  'an agent with %s gets the image of a stored figure',
  async page => {
    const world = new World();
    const { images } = imagesWith();
    world.draw = figures => images.draw(figures);
    world.restartEngine();
    const outputs = [
      { output_type: 'display_data', data: png(), metadata: {} }
    ];
    const notebookPath = world.writeNotebook('a.ipynb', [
      { source: '', outputs }
    ]);
    world.page.isFrozen = true;
    const agent = world.newAgent(page === 'no page' ? null : world.page, {
      images: true
    });
    const args = { notebookPath, cellId: 'c0' };
    const reply = await finish(
      world.engine.call('read_cell', args, agent.caller)
    );
    expect(reply.images?.map(sizeOf)).toMatchObject([{ width: 4, height: 2 }]);
  }
);
