import type { ActivityUpdate } from '../../engine/activity/activityState';
import type { Fields } from '../../engine/core/errors';
import type { IFingerprint } from '../../engine/core/fingerprint';
import type { IOpenDocument } from '../../engine/ports/documents';
import type { IToolListing } from '../../engine/tools/listing';
import type { IAgentCall, ToWindow } from '../jupyter/messages';
import type { PeerMessage } from '../jupyter/peer';

/** The first message. */
export interface IStart {
  type: 'start';
  id: string;
  /** The server's private port. Its path is a secret. */
  baseUrl: string;
  hasJupytext: boolean;
  memory: Fields;
  /** What an earlier keeper did, as a page last saw it. */
  history: ActivityUpdate[];
}

export type StoredSettings =
  | { error: string }
  | { raw: string; overrides: unknown; overridesError: string };

export interface IControls {
  paused: boolean;
  settings: StoredSettings;
}

export type ToKeeper =
  /** `tab` is the page that the user touched last, if one answers. */
  | { type: 'call'; id: number; call: IAgentCall; tab: string | null }
  | { type: 'cancel' | 'ping' | 'tools'; id: number }
  /** With `id`, it answers `askControls`. */
  | { type: 'controls'; id?: number; controls: IControls }
  | { type: 'tokens'; tokens: IFingerprint[] }
  | { type: 'url'; url: string }
  /** A page has connected, or its documents have changed. */
  | {
      type: 'window';
      tab: string;
      connection: number;
      documents: IOpenDocument[];
    }
  | { type: 'fromWindow'; tab: string; body: PeerMessage }
  | { type: 'windowGone'; tab: string };

export type FromKeeper =
  | { type: 'answer'; id: number; body?: unknown }
  | { type: 'askControls'; id: number }
  | { type: 'remember'; key: string; value: unknown }
  | { type: 'tools'; tools: IToolListing[] }
  | { type: 'toWindow'; tab: string; connection: number; body: ToWindow };

export type Send = (message: FromKeeper) => void;
