import type { ActivityUpdate } from '../../engine/activity/activityState';
import type { IOpenDocument } from '../../engine/ports/documents';
import type { IReply } from '../../engine/ports/engine';
import type { IToolListing } from '../../engine/tools/listing';
import type { PeerMessage } from './peer';

export interface IAgentCall {
  name: string;
  args: unknown;
  /** The client's name, which two clients can share. */
  agent: string;
  /** The same for all calls of one agent, and for no other's. Null if that is not known. */
  agentId: string | null;
  /** Seconds that the call has already spent looking for a page. */
  waited: number;
}

export interface IAgentReply {
  text: string;
  isError: boolean;
  images: NonNullable<IReply['images']>;
}

/** A write counts as `new`, since JupyterLab takes a `save` for one of its own. */
export type FileChange =
  | { type: 'new' | 'delete'; path: string }
  | { type: 'rename'; oldPath: string; path: string };

/** From the keeper to a page. */
export type ToWindow =
  | PeerMessage
  | { type: 'activity'; updates: ActivityUpdate[] }
  | { type: 'fileChanged'; change: FileChange };

export interface IServerState {
  agents: string[];
  paused: boolean;
  /** Null on a server that has none. `settings` is the text of the user's file. */
  keeper: { pid: number | null; settings: string | null } | null;
}

/** From the server to a page. */
export type FromServer =
  | { type: 'call'; id: number; call: IAgentCall }
  | { type: 'cancel'; id: number }
  | { type: 'keeper'; body: ToWindow }
  | { type: 'ping'; id: number }
  | ({ type: 'state' } & IServerState);

export interface IHello {
  tab: string;
  app: string;
  idleSeconds: number | null;
  /** The browser holds a Pause that the server has not taken over. */
  paused: boolean;
  /** The page's own, for the keeper's requests, and to be kept out of results. */
  token: string;
  /** Only from a page that is one of the keeper's windows. */
  documents?: IOpenDocument[];
}

export type ToServer =
  | { type: 'answer'; id: number; body?: IAgentReply }
  | { type: 'documents'; documents: IOpenDocument[] }
  | ({ type: 'hello' } & IHello)
  | { type: 'history'; updates: ActivityUpdate[] }
  /** A request has a `purpose`, and starts a keeper. A call also lends it the page's rights. */
  | { type: 'keeper'; body: PeerMessage; purpose?: 'call' | 'event' }
  | { type: 'pause'; paused: boolean }
  | { type: 'settingsChanged' }
  | { type: 'tools'; tools: IToolListing[] }
  | { type: 'touched' };
