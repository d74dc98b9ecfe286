import type { ReactWidget } from '@jupyterlab/apputils';
import { Dialog } from '@jupyterlab/apputils';
import type { Panel, PanelLayout } from '@lumino/widgets';

import { within } from '../core/async';
import type { Fields } from '../core/errors';
import { mask } from '../core/secrets';
import { excerpt } from '../core/text';

/** Marks this extension's own dialogs, which agents neither read nor answer. */
export const OWNER_DIALOG_CLASS = 'jp-WebMCP-ownerDialog';

const RENDER_MS = 200;
const BODY_LENGTH = 500;
const RISKY_LABELS = [
  'Discard',
  'Revert',
  'Overwrite',
  'Delete',
  'Move to Trash',
  'Trust'
];
const RISKY_WORDS =
  /discard|revert|overwrite|delete|trash|trust|replace|without saving|n.t save/i;

export interface IDialogButton {
  label: string;
  /** It only closes the dialog. */
  dismisses: boolean;
  /** It loses work or grants trust. */
  risky: boolean;
  disabled: boolean;
}

export function buttonsOf(dialog: Dialog<unknown>): IDialogButton[] {
  const nodes = [
    ...dialog.node.querySelectorAll<HTMLButtonElement>(
      '.jp-Dialog-footer .jp-Dialog-button'
    )
  ];
  const trans = Dialog.translator.load('jupyterlab');
  const translated = RISKY_LABELS.map(label => trans.__(label));
  return nodes.map(node => {
    const label = node.textContent.trim();
    return {
      label,
      dismisses: nodes.length === 1 || node.classList.contains('jp-mod-reject'),
      risky: RISKY_WORDS.test(label) || translated.includes(label),
      disabled: node.disabled
    };
  });
}

export function describeDialog(dialog: Dialog<unknown>): Fields {
  if (dialog.hasClass(OWNER_DIALOG_CLASS)) {
    return { title: 'A WebMCP dialog, which only the user can answer' };
  }
  // `textContent` leaves out the values of inputs, and so passwords.
  const text = (part: string): string | undefined =>
    excerpt(
      mask(dialog.node.querySelector(`.jp-Dialog-${part}`)?.textContent ?? ''),
      BODY_LENGTH
    ) || undefined;
  return {
    title: text('header'),
    body: text('body'),
    buttons: buttonsOf(dialog).map(({ label }) => label),
    queued: !dialog.isAttached || undefined
  };
}

/** The text of a dialog from `showErrorMessage`: plain words, and no button that accepts. */
export function errorIn(dialog: Dialog<unknown>): string | undefined {
  const { title, body } = describeDialog(dialog);
  return dialog.node.querySelector('span.jp-Dialog-body') &&
    !dialog.node.querySelector('.jp-mod-accept')
    ? [title, body].filter(Boolean).join(': ')
    : undefined;
}

/** Resolves when the dialog's text is there to read, or soon if it is queued. */
export async function rendered(dialog: Dialog<unknown>): Promise<void> {
  const shown = async (): Promise<void> => {
    await dialog.ready;
    const content = (dialog.layout as PanelLayout | null)?.widgets[0] as
      Panel | undefined;
    await (content?.widgets[0] as Partial<ReactWidget> | undefined)
      ?.renderPromise;
  };
  await within(shown(), RENDER_MS);
}
