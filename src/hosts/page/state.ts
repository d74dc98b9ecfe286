import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { IPolicy } from '../../engine/guardrails/policy';
import type { IState } from '../../engine/ports/state';
import type { IServerState } from '../jupyter/messages';
import type { ServerSocket } from './connector/socket';
import type { SettingsLoader } from './settingsLoader';

/** Pause, until the server has taken it over. With no server, for good. */
const PAUSED_HERE = 'paused';
/** What the server last said, for a tab that has not heard it yet. */
const PAUSED_ON_SERVER = 'paused-on-server';

/** The settings and Pause, and what the browser's local storage holds for all tabs. */
export class PageState implements IState {
  /** `scope` tells apart the Jupyters that share an origin. */
  constructor(
    private _scope: string,
    private _settings: SettingsLoader,
    private _server?: ServerSocket
  ) {
    _settings.changed.connect(() => this._changed.emit());
    _settings.saved.connect(() => _server?.send({ type: 'settingsChanged' }));
    _server?.received.connect((_, message) => {
      if (message.type === 'state') {
        this._follow(message);
      }
    });
    window.addEventListener('storage', event => {
      if (event.key?.startsWith('jupyter-webmcp:paused')) {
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
    return (
      this._pausedOnServer ||
      this.isPausedHere ||
      (!!this._server && this._has(PAUSED_ON_SERVER))
    );
  }

  set paused(paused: boolean) {
    this._mark(PAUSED_HERE, paused);
    if (this._server?.isOpen) {
      this._server.send({ type: 'pause', paused });
      this._pausedOnServer = paused;
      this._mark(PAUSED_ON_SERVER, paused);
    }
    this._changed.emit();
  }

  get isPausedHere(): boolean {
    return this._has(PAUSED_HERE);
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

  private _follow({ keeper, paused }: IServerState): void {
    const before = this.paused;
    this._pausedOnServer = paused;
    this._mark(PAUSED_ON_SERVER, paused);
    if (paused) {
      this._mark(PAUSED_HERE, false);
    }
    if (typeof keeper?.settings === 'string') {
      this._settings.follow(keeper.settings);
    }
    if (this.paused !== before) {
      this._changed.emit();
    }
  }

  private _has(name: string): boolean {
    return localStorage.getItem(this._key(name)) !== null;
  }

  private _mark(name: string, isSet: boolean): void {
    if (isSet) {
      localStorage.setItem(this._key(name), 'true');
    } else {
      localStorage.removeItem(this._key(name));
    }
  }

  private _key(name: string): string {
    return `jupyter-webmcp:${name}:${this._scope}`;
  }

  private _changed = new Signal<this, void>(this);
  private _pausedOnServer = false;
}
