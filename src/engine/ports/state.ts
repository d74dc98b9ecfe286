import type { ISignal } from '@lumino/signaling';

import type { IPolicy } from '../guardrails/policy';

/** The owner's controls, and a little memory that outlasts the engine. */
export interface IState {
  readonly policy: IPolicy;
  readonly paused: boolean;
  readonly changed: ISignal<unknown, void>;
  /** Resolves once `policy` has every change that the owner has made so far. */
  settled(): Promise<unknown>;
  /** The JSON last remembered under `key`, unless the host had no room for it. */
  recall(key: string): unknown;
  remember(key: string, value: unknown): void;
}
