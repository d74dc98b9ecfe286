import { delay } from '../../engine/core/async';

export const TYPING_MS = 5000;
/** Escape in a notebook ends the typing, unless a shortcut follows. */
export const AFTER_ESCAPE_MS = 1000;
const POLL_MS = 100;
const MODIFIERS = ['Shift', 'Control', 'Alt', 'Meta'];
const DOCUMENT = '.jp-MainAreaWidget';

/** Whether the user is at the keyboard: in an editor, a terminal, a field or command mode. */
export class Typing {
  constructor() {
    const options = { capture: true, passive: true };
    for (const type of ['keydown', 'beforeinput', 'paste']) {
      document.addEventListener(type, event => this._note(event), options);
    }
    document.addEventListener(
      'pointerdown',
      () => {
        this._mayNavigate = true;
        this._inputs++;
      },
      options
    );
    this._tabs.onmessage = ({ data }: MessageEvent<number>): void => {
      this._endsElsewhereAt = data;
    };
    window.addEventListener('pagehide', () => {
      if (this.here) {
        this._tabs.postMessage(0);
      }
    });
  }

  /** In this page. */
  get here(): boolean {
    const place = this._place?.deref();
    return (
      Date.now() < this._endsHereAt &&
      !!place?.isConnected &&
      (place.matches(DOCUMENT) || place === document.activeElement)
    );
  }

  /** In this page or in another tab, which a new tab would cover. */
  get anywhere(): boolean {
    return this.here || Date.now() < this._endsElsewhereAt;
  }

  /** In this page, and their last key cannot have asked to go elsewhere. */
  get inPlace(): boolean {
    return this.here && !this._mayNavigate;
  }

  /**
   * Whether the user is not typing, or stops within this time. A key or a click
   * meanwhile means no, since what is in front may then be something else.
   */
  async stops(withinMs: number): Promise<boolean> {
    const [endsAt, inputs] = [this._endsAt, this._inputs];
    if (endsAt - Date.now() > withinMs) {
      return false;
    }
    while (Date.now() < endsAt) {
      await delay(Math.min(endsAt - Date.now(), POLL_MS));
      if (inputs !== this._inputs || this._endsAt > endsAt) {
        return false;
      }
    }
    return true;
  }

  /** When the typing will end, if no key follows. */
  private get _endsAt(): number {
    return Math.max(this.here ? this._endsHereAt : 0, this._endsElsewhereAt);
  }

  private _note(event: Event): void {
    const { target } = event;
    const { key, ctrlKey, metaKey, altKey } = event as Partial<KeyboardEvent>;
    if (
      MODIFIERS.includes(key ?? '') ||
      !(target instanceof Element) ||
      target === document.body
    ) {
      return;
    }
    // Shortcuts delete and leave cells, so the place is their whole document.
    const inDocument = target.closest(DOCUMENT);
    const leaves = key === 'Escape' && target.closest('.jp-Notebook');
    this._place = new WeakRef(inDocument ?? target);
    this._endsHereAt = Date.now() + (leaves ? AFTER_ESCAPE_MS : TYPING_MS);
    this._mayNavigate =
      !!(ctrlKey || metaKey || altKey) || (key === 'Enter' && !inDocument);
    this._inputs++;
    this._tabs.postMessage(this._endsHereAt);
  }

  private _endsElsewhereAt = 0;
  private _endsHereAt = 0;
  private _inputs = 0;
  private _mayNavigate = false;
  private _place?: WeakRef<Element>;
  private _tabs = new BroadcastChannel('jupyter-webmcp:typing');
}
