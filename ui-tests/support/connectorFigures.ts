import type { ImageContent } from '@modelcontextprotocol/sdk/types.js';
import type { Page } from '@playwright/test';

export const RED = '#ff0000';

export const VEGA_LITE = `from IPython.display import display
display({'application/vnd.vegalite.v5+json': {
  'data': {'values': [{'a': 'x', 'b': 3}, {'a': 'y', 'b': 5}]},
  'width': 300, 'mark': {'type': 'bar', 'color': '${RED}'},
  'encoding': {'x': {'field': 'a'}, 'y': {'field': 'b', 'type': 'quantitative'}}
}}, raw=True)`;

export const PLOTLY = `import plotly.graph_objects as go
go.Figure(go.Bar(y=[3, 5], marker_color='${RED}'), layout={'title': 'Sales'})`;

/** A stored code cell with an output for each MIME bundle. */
export function cellShowing(...bundles: object[]): Record<string, unknown> {
  return {
    outputs: bundles.map(data => ({
      output_type: 'display_data',
      metadata: {},
      data
    }))
  };
}

/** Decodes an image, and gives its size and the shares of it that are red and white. */
export function inspect(page: Page, image: ImageContent) {
  return page.evaluate(async ({ mimeType, data }) => {
    const blob = await (await fetch(`data:${mimeType};base64,${data}`)).blob();
    const bitmap = await createImageBitmap(blob);
    const { width, height } = bitmap;
    const context = new OffscreenCanvas(width, height).getContext('2d')!;
    context.drawImage(bitmap, 0, 0);
    const rgba = context.getImageData(0, 0, width, height).data;
    let [red, white] = [0, 0];
    for (let i = 0; i < rgba.length; i += 4) {
      if (rgba[i] > 240) {
        red += Number(rgba[i + 1] < 20 && rgba[i + 2] < 20);
        white += Number(rgba[i + 1] > 240 && rgba[i + 2] > 240);
      }
    }
    const pixels = width * height;
    return { width, height, red: red / pixels, white: white / pixels };
  }, image);
}
