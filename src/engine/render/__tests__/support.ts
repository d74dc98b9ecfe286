import { renderOutputs, type IRenderOptions } from '../outputs';

export const SEEDED = { seed: 20270102, numRuns: 200 };
export const ROUTE =
  '; to see it: open_document with cellId, then a screenshot';

export const render = (outputs: unknown[], options?: IRenderOptions) =>
  renderOutputs(outputs as any, options);

export const stream = (text: unknown, name = 'stdout') => ({
  output_type: 'stream',
  name,
  text
});

export const display = (data: unknown) => ({
  output_type: 'display_data',
  data
});

export const printed = (text: string, options?: IRenderOptions) =>
  render([stream(text)], options);

export const shown = (data: unknown, options?: IRenderOptions) =>
  render([display(data)], options);

export const html = (source: string) => shown({ 'text/html': source });

/** The base64 of a file that begins as a PNG of this size does. */
export function png(width: number, height: number, bytes = 3000): string {
  const file = Buffer.alloc(bytes, 7);
  file.write('89504e470d0a1a0a0000000d49484452', 'hex');
  file.writeUInt32BE(width, 16);
  file.writeUInt32BE(height, 20);
  return file.toString('base64');
}
