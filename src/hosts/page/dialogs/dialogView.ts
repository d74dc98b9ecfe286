import type { ReactWidget } from '@jupyterlab/apputils';
import { Dialog } from '@jupyterlab/apputils';
import type { Panel, PanelLayout } from '@lumino/widgets';

import { within } from '../../../engine/core/async';
import { mask } from '../../../engine/core/secrets';
import { excerpt } from '../../../engine/core/text';
import type {
  IDialogButton,
  IDialogDescription
} from '../../../engine/guardrails/dialogs';
import { DIALOG_PHRASES } from '../../../engine/guardrails/dialogs';

/** Marks this extension's own dialogs, which agents neither read nor answer. */
export const OWNER_DIALOG_CLASS = 'jp-WebMCP-ownerDialog';

const RENDER_MS = 200;
const BODY_LENGTH = 500;

export function buttonsOf(dialog: Dialog<unknown>): IDialogButton[] {
  const nodes = [
    ...dialog.node.querySelectorAll<HTMLButtonElement>(
      '.jp-Dialog-footer .jp-Dialog-button'
    )
  ];
  // Nothing public shows that "Reload Without Saving" does more than cancel.
  const { _buttons } = dialog as unknown as { _buttons?: Dialog.IButton[] };
  return nodes.map((node, index) => {
    const cancels =
      node.matches('.jp-mod-reject:not(.jp-mod-warn)') &&
      !_buttons?.[index]?.actions.length;
    return { label: node.textContent.trim(), cancels, disabled: node.disabled };
  });
}

/** What the guardrails judge an answer by. */
export function inspectDialog(
  dialog: Dialog<unknown>,
  history: Pick<IDialogDescription, 'edited' | 'openedByCall'>
): IDialogDescription {
  const find = (part: string): Element | null =>
    dialog.node.querySelector(`.jp-Dialog-${part}`);
  const checkbox = find('checkbox');
  const trans = Dialog.translator.load('jupyterlab');
  return {
    ...history,
    title: find('header')?.textContent.trim() ?? '',
    buttons: buttonsOf(dialog),
    checkbox: checkbox
      ? {
          label: checkbox.textContent.trim(),
          checked: !!checkbox.querySelector(':checked')
        }
      : undefined,
    queued: !dialog.isAttached,
    ownerOnly: dialog.hasClass(OWNER_DIALOG_CLASS),
    translations: Object.fromEntries(
      DIALOG_PHRASES.map(phrase => [phrase, trans.__(phrase)])
    )
  };
}

export function bodyOf(dialog: Dialog<unknown>): string | undefined {
  return dialog.hasClass(OWNER_DIALOG_CLASS)
    ? undefined
    : textOf(dialog, 'body');
}

/** `textContent` leaves out the values of inputs, and so passwords. */
function textOf(dialog: Dialog<unknown>, part: string): string | undefined {
  const text = dialog.node.querySelector(`.jp-Dialog-${part}`)?.textContent;
  return excerpt(mask(text ?? ''), BODY_LENGTH) || undefined;
}

/** The text of a dialog from `showErrorMessage`: plain words, and no button that accepts. */
export function errorIn(dialog: Dialog<unknown>): string | undefined {
  const [title, body] = [textOf(dialog, 'header'), bodyOf(dialog)];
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
