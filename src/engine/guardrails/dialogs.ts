import { invalid } from '../core/errors';
import { excerpt } from '../core/text';
import { blocked } from './policy';

export interface IDialogButton {
  label: string;
  /** It does no more than Escape. */
  cancels: boolean;
  disabled: boolean;
}

/** A dialog as the page shows it, in plain JSON. */
export interface IDialogDescription {
  title: string;
  buttons: IDialogButton[];
  /** The one beside the buttons, such as "Do not ask me again". */
  checkbox?: { label: string; checked: boolean };
  /** The user has typed or chosen something in it. */
  edited: boolean;
  /** It waits behind another, so nobody has seen it. */
  queued: boolean;
  openedByCall: boolean;
  /** It is one of this extension's controls. */
  ownerOnly: boolean;
  /** Each of `DIALOG_PHRASES` in the page's language. */
  translations: Record<string, string>;
}

export type DialogAnswer =
  /** Close it as Escape does. No button is clicked, as any may have an effect. */
  | { action: 'dismiss' }
  /** Click a button, provided that the tool whose job it does is allowed. */
  | { action: 'accept'; index: number; actsAs: string };

interface ISafeDialog {
  title: string;
  /** All of its buttons. The last is the one that loses nothing. */
  buttons: string[];
  /** Tells it from other dialogs with so common a title. */
  checkbox?: string;
  actsAs: string;
}

const CANCEL = 'Cancel';

/**
 * A save of a file that has changed asks again, in a dialog that is not here.
 * Nor is "Select Kernel", whose first choice replaces the notebook's own.
 */
const SAFE_DIALOGS: ISafeDialog[] = [
  ...[
    { title: 'Save your work', buttons: [CANCEL, 'Discard', 'Save'] },
    {
      title: 'Confirmation',
      buttons: [CANCEL, 'Close without saving', 'Close and save']
    },
    { title: 'Export as HTML', buttons: [CANCEL, 'Ok'] },
    // These two offer the file's own name.
    { title: 'Save File As…', buttons: [CANCEL, 'Save'] },
    { title: 'Rename file', buttons: [CANCEL, 'Rename and Save'] }
  ].map(dialog => ({ ...dialog, actsAs: 'save_notebook' })),
  {
    title: 'Confirmation',
    buttons: [CANCEL, 'Close'],
    checkbox: 'Do not ask me again.',
    actsAs: 'execute_command'
  }
];

/** The only button of a dialog that asks nothing. */
const ACKNOWLEDGEMENTS = ['Ok', 'OK', 'Close', 'Dismiss'];

/** The English text by which dialogs are recognised. */
export const DIALOG_PHRASES = [
  ...ACKNOWLEDGEMENTS,
  ...SAFE_DIALOGS.flatMap(({ title, buttons, checkbox = [] }) =>
    [title, buttons, checkbox].flat()
  )
];

/**
 * What to do when an agent asks for a button, by its label or its index. It may
 * dismiss a dialog, and may accept only one known to lose nothing.
 */
export function decideAnswer(
  dialog: IDialogDescription,
  wanted: string | number
): DialogAnswer {
  if (dialog.ownerOnly) {
    throw blocked("That dialog is the owner's. Only the user can answer it.");
  }
  const { buttons } = dialog;
  const text = String(wanted).trim().toLowerCase();
  const labelled = buttons.findIndex(
    ({ label }) => label.toLowerCase() === text
  );
  const index = labelled < 0 && /^\d+$/.test(text) ? Number(text) : labelled;
  const button = index < 0 ? undefined : buttons.at(index);
  if (text === CANCEL.toLowerCase() || (button && dismisses(dialog, button))) {
    return { action: 'dismiss' };
  }
  if (!button) {
    const labels = buttons.map(({ label }) => label).join(', ');
    throw invalid(
      `The dialog has no button "${excerpt(text)}". Its buttons: ${labels}.`
    );
  }
  const refuse = (reason: string): Error =>
    blocked(
      `"${button.label}" ${reason}. Answer "${CANCEL}" to dismiss the dialog, or leave it to the user.`
    );
  const obstacle =
    (!dialog.openedByCall && 'is in a dialog that no call opened') ||
    (dialog.queued && 'is in a dialog that waits behind another') ||
    (button.disabled && 'is disabled until the user fills in the dialog') ||
    (dialog.edited && 'is in a dialog that the user is filling in') ||
    (dialog.checkbox?.checked && 'would also confirm the ticked checkbox');
  if (obstacle) {
    throw refuse(obstacle);
  }
  const safe = SAFE_DIALOGS.find(each => matches(dialog, each));
  if (!safe || index !== buttons.length - 1) {
    throw refuse('could lose work or grant trust: it is not known to be safe');
  }
  return { action: 'accept', index, actsAs: safe.actsAs };
}

function dismisses(dialog: IDialogDescription, button: IDialogButton): boolean {
  return (
    button.cancels ||
    (dialog.buttons.length === 1 &&
      ACKNOWLEDGEMENTS.some(phrase => says(dialog, button.label, phrase)))
  );
}

function matches(dialog: IDialogDescription, safe: ISafeDialog): boolean {
  const { title, buttons, checkbox } = dialog;
  return (
    says(dialog, title, safe.title) &&
    buttons.length === safe.buttons.length &&
    buttons.every(({ label }, at) => says(dialog, label, safe.buttons[at])) &&
    (!safe.checkbox || says(dialog, checkbox?.label, safe.checkbox))
  );
}

/** Jupyter leaves some text in English, whatever the language. */
function says(
  { translations }: IDialogDescription,
  shown: string | undefined,
  phrase: string
): boolean {
  return shown === phrase || shown === (translations[phrase] ?? phrase);
}
