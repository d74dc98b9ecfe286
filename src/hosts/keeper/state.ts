import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';
import JSON5 from 'json5';

import type { Fields } from '../../engine/core/errors';
import { isRecord, messageOf } from '../../engine/core/errors';
import type { IPolicy } from '../../engine/guardrails/policy';
import {
  faultyPolicy,
  resolvePolicy,
  unparsedOverrides
} from '../../engine/guardrails/policy';
import type { IState } from '../../engine/ports/state';
import type { IControls, Send, StoredSettings } from './messages';

/** The owner's controls, as the server has them. */
export class KeeperState implements IState {
  constructor(
    private _send: Send,
    private _memory: Fields
  ) {}

  policy = faultyPolicy('they have not loaded yet.');
  paused = false;

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  /** The server reads the settings file again, which anyone may have edited. */
  settled(): Promise<void> {
    const id = ++this._lastId;
    return new Promise(resolve => {
      this._asking.set(id, resolve);
      this._send({ type: 'askControls', id });
    });
  }

  receive({ paused, settings }: IControls, id = 0): void {
    const text = JSON.stringify(settings);
    if (text !== this._settings || paused !== this.paused) {
      this.policy = text === this._settings ? this.policy : policyOf(settings);
      this.paused = paused;
      this._settings = text;
      this._changed.emit();
    }
    this._asking.get(id)?.();
    this._asking.delete(id);
  }

  recall(key: string): unknown {
    return structuredClone(this._memory[key] ?? null);
  }

  remember(key: string, value: unknown): void {
    this._memory[key] = JSON.parse(JSON.stringify(value));
    this._send({ type: 'remember', key, value });
  }

  private _asking = new Map<number, () => void>();
  private _changed = new Signal<this, void>(this);
  private _lastId = 0;
  private _settings?: string;
}

function policyOf(settings: StoredSettings): IPolicy {
  if ('error' in settings) {
    return faultyPolicy(`they could not be loaded: ${settings.error}.`);
  }
  const { raw, overrides, overridesError } = settings;
  if (overridesError || !isRecord(overrides)) {
    return unparsedOverrides(overridesError || 'its entry is not an object');
  }
  let user: unknown;
  try {
    user = JSON5.parse(raw);
  } catch (error) {
    return faultyPolicy(
      `user settings: the file is not valid JSON; ${messageOf(error)}.`
    );
  }
  // To a page, an override of null looks like none.
  const floor = Object.entries(overrides).filter(([, value]) => value !== null);
  return isRecord(user)
    ? resolvePolicy(Object.fromEntries(floor), user)
    : faultyPolicy('user settings: must be object.');
}
