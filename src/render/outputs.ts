import type * as nbformat from '@jupyterlab/nbformat';
import Anser from 'anser';

export interface IRenderOptions {
  widget?: (modelId: string) => Record<string, unknown> | undefined;
  visibleCode?: (line: string) => boolean;
  preview?: boolean;
}

const joined = (text: unknown): string => [text].flat().join('');

export function renderOutputs(
  outputs: readonly nbformat.IOutput[],
  options: IRenderOptions = {}
): string {
  const texts = outputs.map(({ text, data, ename, evalue, traceback }) => {
    if (Array.isArray(traceback)) {
      const lines = options.visibleCode ? [ename, evalue] : traceback;
      return lines.map(joined).join('\n');
    }
    return joined(text ?? (data as nbformat.IMimeBundle)?.['text/plain']);
  });
  return Anser.ansiToText(texts.map(text => text.trimEnd()).join('\n'));
}

export function renderError(
  ename: string,
  evalue: string
): { errorName: string; errorValue: string } {
  return { errorName: ename, errorValue: Anser.ansiToText(evalue) };
}

export function renderAttachments(attachments: nbformat.IAttachments): string {
  return Object.keys(attachments).join(', ');
}
