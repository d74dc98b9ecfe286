import { Typing, TYPING_MS } from './typing';

/** When and where the user last used the keyboard or the pointer. */
export class UserInput {
  constructor() {
    const options = { capture: true, passive: true };
    const touched = (): void => void (this.lastInputAt = Date.now());
    const typed = (event: Event): void => {
      this._lastTypedAt = Date.now();
      this._typedIn = new WeakRef(event.target as Element);
    };
    document.addEventListener('pointerdown', touched, options);
    document.addEventListener('pointerup', touched, options);
    document.addEventListener('keydown', touched, options);
    document.addEventListener('beforeinput', typed, options);
    document.addEventListener('paste', typed, options);
    document.addEventListener(
      'keydown',
      event => {
        // Shift+Enter and Escape leave a cell; they do not type in it.
        const leaves =
          ['Shift', 'Control', 'Alt', 'Meta', 'Escape'].includes(event.key) ||
          (event.key === 'Enter' &&
            (event.shiftKey || event.ctrlKey || event.metaKey));
        if (!leaves) {
          typed(event);
        }
      },
      options
    );
  }

  lastInputAt = 0;
  readonly typing = new Typing();

  /** The editor that has the focus and has had a keystroke just now. */
  get typingIn(): Element | undefined {
    const target = this._typedIn?.deref();
    const editor = document.activeElement?.closest('.cm-editor');
    return Date.now() - this._lastTypedAt < TYPING_MS &&
      target &&
      (editor?.contains(target) || !target.isConnected)
      ? (editor ?? undefined)
      : undefined;
  }

  private _lastTypedAt = 0;
  private _typedIn?: WeakRef<Element>;
}
