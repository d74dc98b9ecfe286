import type { IDialogDescription } from '../dialogs';
import { decideAnswer, DIALOG_PHRASES } from '../dialogs';

/** A dialog that a call opened. A label that starts with `-` is a cancel button's. */
function dialog(
  title: string,
  labels: string[],
  rest: Partial<IDialogDescription> = {}
): IDialogDescription {
  return {
    title,
    buttons: labels.map(label => ({
      label: label.replace(/^-/, ''),
      cancels: label.startsWith('-'),
      disabled: false
    })),
    edited: false,
    queued: false,
    openedByCall: true,
    ownerOnly: false,
    translations: {},
    ...rest
  };
}

function outcome(shown: IDialogDescription, wanted: string | number): string {
  try {
    return decideAnswer(shown, wanted).action;
  } catch (error) {
    return (error as { code: string }).code;
  }
}

const saving = (rest?: Partial<IDialogDescription>) =>
  dialog('Save your work', ['-Cancel', 'Discard', 'Save'], rest);

test.each([
  ['File Changed', ['-Cancel', 'Reload from Disk', 'Overwrite']],
  ['File Changed', ['-Cancel', 'Revert', 'Overwrite']],
  ['Shut Down All?', ['-Cancel', 'Shut Down All']],
  ['Restart Kernel?', ['-Cancel', 'Restart']],
  ['Select Kernel', ['-No Kernel', 'Select']],
  ['Cell is read-only', ['-Cancel', 'Make Editable']],
  ['Build Complete', ['Reload Without Saving', 'Save and Reload']],
  ['Confirmation', ['-Cancel', 'Ok']],
  ['Confirmation', ['-Cancel', 'Close']],
  ['Replace the remote copy?', ['-Cancel', 'Discard', 'Save']],
  ['Save your work', ['-Cancel', 'Discard', 'Save', 'Save']],
  ['The session has expired', ['Reload']]
])('"%s" with %j can only be dismissed', (title, labels) => {
  const shown = dialog(title, labels);
  shown.buttons.forEach(({ label, cancels }, index) => {
    const expected = cancels ? 'dismiss' : 'BLOCKED';
    expect(outcome(shown, label)).toBe(expected);
    expect(outcome(shown, index)).toBe(expected);
  });
  expect(outcome(shown, 'Cancel')).toBe('dismiss');
});

test('only the safe button of a known dialog is accepted', () => {
  for (const wanted of ['Save', ' save ', 2, '2']) {
    expect(decideAnswer(saving(), wanted)).toEqual({
      action: 'accept',
      index: 2,
      actsAs: 'save_notebook'
    });
  }
  expect(outcome(saving(), 'Discard')).toBe('BLOCKED');
  expect(outcome(saving(), 'Maybe')).toBe('INVALID_ARGUMENT');
  expect(outcome(saving(), 3)).toBe('INVALID_ARGUMENT');
});

test.each([
  { openedByCall: false },
  { queued: true },
  { edited: true },
  { checkbox: { label: 'Do not ask me again.', checked: true } }
])('a known dialog with %j can only be dismissed', state => {
  expect(outcome(saving(state), 'Save')).toBe('BLOCKED');
  expect(outcome(saving(state), 0)).toBe('dismiss');
});

test('a disabled button is refused', () => {
  const shown = saving();
  shown.buttons[2].disabled = true;
  expect(outcome(shown, 'Save')).toBe('BLOCKED');
});

test("the owner's dialog cannot even be dismissed", () => {
  expect(outcome(saving({ ownerOnly: true }), 'Cancel')).toBe('BLOCKED');
});

test("a notice's only button dismisses it, and is not clicked", () => {
  expect(outcome(dialog('Anything', ['Ok']), 0)).toBe('dismiss');
});

test('a dialog is recognised in the language of the page', () => {
  const translations = Object.fromEntries(
    DIALOG_PHRASES.map(phrase => [phrase, `«${phrase}»`])
  );
  const shown = dialog('«Confirmation»', ['-«Cancel»', '«Close»'], {
    translations,
    checkbox: { label: '«Do not ask me again.»', checked: false }
  });
  expect(outcome(shown, '«Close»')).toBe('accept');
  expect(outcome({ ...shown, translations: {} }, '«Close»')).toBe('BLOCKED');
});
