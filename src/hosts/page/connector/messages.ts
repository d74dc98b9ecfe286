import type { IReply } from '../../../engine/ports/engine';
import type { IToolListing } from '../../../engine/tools/listing';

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

export type FromServer =
  | { type: 'call'; id: number; call: IAgentCall }
  | { type: 'cancel'; id: number }
  | { type: 'ping'; id: number }
  | { type: 'state'; agents: string[] };

export type ToServer =
  | { type: 'answer'; id: number; body?: IAgentReply }
  | { type: 'hello'; tab: string; app: string; idleSeconds: number | null }
  | { type: 'tools'; tools: IToolListing[] }
  | { type: 'touched' };
