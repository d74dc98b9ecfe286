import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { WebMCPStatus } from './webmcp/status';

/** How agents can reach this page, for the status item. */
export class WaysIn {
  webmcp: WebMCPStatus = { state: 'starting' };
  /** Those of `jupyter webmcp`, by name. */
  connectedAgents: readonly string[] = [];

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  update(fields: Partial<Pick<WaysIn, 'webmcp' | 'connectedAgents'>>): void {
    Object.assign(this, fields);
    this._changed.emit();
  }

  private _changed = new Signal<this, void>(this);
}
