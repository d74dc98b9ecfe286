import type * as nbformat from '@jupyterlab/nbformat';

import { withoutBase64 } from './base64';
import { renderBundle } from './bundle';
import type { VisibleCode } from './hiddenCode';
import { withoutHiddenCode } from './hiddenCode';
import { describeData } from './images';
import { withoutStaleProgress } from './progress';
import { terminalText, withoutEscapes } from './terminal';
import { errorNameOf, renderTraceback } from './traceback';
import type { Json } from './values';
import { recordOf, stringOf, textOf, trimLines } from './values';
import { Widgets } from './widgets';

export const WIDGET_VIEW = 'application/vnd.jupyter.widget-view+json';
const ROUTE = 'open_document with cellId, then a screenshot';

export interface IRenderOptions {
  /** A widget model's state, live or saved. */
  widget?: (modelId: string) => Json | undefined;
  /** Given when the notebook has hidden cells: only code that passes is quoted. */
  visibleCode?: VisibleCode;
  /** The outputs are in no cell, so no screenshot can show them. */
  detached?: boolean;
  /** The reader gets figures as images, and needs no screenshot. */
  takesImages?: boolean;
}

/** The whole text of a cell's outputs. It takes anything, and never throws. */
export function renderOutputs(
  outputs: readonly nbformat.IOutput[],
  options: IRenderOptions = {}
): string {
  const text = new CellRenderer(options).render(outputs);
  return withoutBase64(withoutStaleProgress(text));
}

export function renderError(
  ename: string,
  evalue: string,
  visibleCode?: VisibleCode
): { errorName: string; errorValue: string } {
  // A worker's error quotes its traceback.
  const text = withoutEscapes(textOf(evalue));
  const value = visibleCode ? withoutHiddenCode(text, () => false, '…') : text;
  return { errorName: errorNameOf(ename), errorValue: withoutBase64(value) };
}

export function renderAttachments(attachments: nbformat.IAttachments): string {
  return Object.entries(recordOf(attachments))
    .map(([name, bundle]) => {
      const [first] = Object.entries(recordOf(bundle));
      return first ? `${name} [${describeData(...first)}]` : name;
    })
    .join('\n');
}

class CellRenderer {
  constructor(private _options: IRenderOptions) {
    this._widgets = new Widgets({
      state: modelId => _options.widget?.(modelId),
      outputs: outputs => this.render(outputs),
      figure: description => this._figure(description)
    });
  }

  render(outputs: readonly unknown[]): string {
    return joinStreams(outputs.map(recordOf))
      .map(output => {
        try {
          return trimLines(this._renderOne(output));
        } catch {
          // JSON nested thousands deep, or a picture with a broken header.
          return '[output that cannot be read]';
        }
      })
      .filter(Boolean)
      .join('\n');
  }

  private _renderOne(output: Json): string {
    const { visibleCode } = this._options;
    if (output.output_type === 'error') {
      return renderTraceback(output, visibleCode);
    }
    const text = terminalText(this._rawText(output));
    return visibleCode ? withoutHiddenCode(text, visibleCode) : text;
  }

  private _rawText(output: Json): string {
    if (output.data === undefined) {
      return output.text === undefined
        ? `[output of unknown type '${stringOf(output.output_type)}']`
        : textOf(output.text);
    }
    const bundle = recordOf(output.data);
    return WIDGET_VIEW in bundle
      ? this._widgets.view(
          stringOf(recordOf(bundle[WIDGET_VIEW]).model_id),
          textOf(bundle['text/plain'])
        )
      : renderBundle(bundle, description => this._figure(description));
  }

  private _figure(description: string): string {
    if (this._gaveRoute || this._options.takesImages) {
      return `[${description}]`;
    }
    this._gaveRoute = true;
    const first = this._options.detached ? 'run it in a cell, ' : '';
    return `[${description}; to see it: ${first}${ROUTE}]`;
  }

  private _widgets: Widgets;
  private _gaveRoute = false;
}

/** A message can end anywhere, even inside an escape sequence. */
function joinStreams(outputs: Json[]): Json[] {
  const joined: Json[] = [];
  for (const output of outputs) {
    const last = joined.at(-1);
    if (output.output_type !== 'stream') {
      joined.push(output);
    } else if (last?.output_type === 'stream' && last.name === output.name) {
      last.text = stringOf(last.text) + textOf(output.text);
    } else {
      joined.push({ ...output, text: textOf(output.text) });
    }
  }
  return joined;
}
