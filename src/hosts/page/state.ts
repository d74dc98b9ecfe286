import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { IPolicy } from '../../engine/guardrails/policy';
import type { IState } from '../../engine/ports/state';
import type { SettingsLoader } from './settingsLoader';

/** The settings, and what the browser's local storage holds for all tabs. */
export class PageState implements IState {
  /** `scope` tells apart the Jupyters that share an origin. */
  constructor(
    private _scope: string,
    private _settings: SettingsLoader
  ) {
    _settings.changed.connect(() => this._changed.emit());
    window.addEventListener('storage', event => {
      if (event.key === this._key('paused')) {
        this._changed.emit();
      }
    });
  }

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  get policy(): IPolicy {
    return this._settings.policy;
  }

  /** Stored, so that it holds in every tab and no reload lifts it. */
  get paused(): boolean {
    return localStorage.getItem(this._key('paused')) !== null;
  }

  set paused(paused: boolean) {
    if (paused) {
      localStorage.setItem(this._key('paused'), 'true');
    } else {
      localStorage.removeItem(this._key('paused'));
    }
    this._changed.emit();
  }

  settled(): Promise<unknown> {
    return this._settings.settled;
  }

  recall(key: string): unknown {
    return JSON.parse(localStorage.getItem(this._key(key)) ?? 'null');
  }

  remember(key: string, value: unknown): void {
    try {
      localStorage.setItem(this._key(key), JSON.stringify(value));
    } catch {
      // With the quota used up, the next engine starts without it.
    }
  }

  private _key(name: string): string {
    return `jupyter-webmcp:${name}:${this._scope}`;
  }

  private _changed = new Signal<this, void>(this);
}
