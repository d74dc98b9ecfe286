import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { IPolicy } from '../../engine/guardrails/policy';
import { resolvePolicy } from '../../engine/guardrails/policy';
import type { IState } from '../../engine/ports/state';

/** The owner's controls, for a test to set. */
export class MemoryState implements IState {
  policy: IPolicy = resolvePolicy({}, {});
  paused = false;

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  /** Replaces the user's settings, and what overrides.json sets. */
  setSettings(user: object, overrides: object = {}): void {
    this.policy = resolvePolicy(overrides, user);
    this._changed.emit();
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    this._changed.emit();
  }

  settled(): Promise<void> {
    return Promise.resolve();
  }

  recall(key: string): unknown {
    return JSON.parse(this._memory.get(key) ?? 'null');
  }

  remember(key: string, value: unknown): void {
    this._memory.set(key, JSON.stringify(value));
  }

  private _changed = new Signal<this, void>(this);
  private _memory = new Map<string, string>();
}
