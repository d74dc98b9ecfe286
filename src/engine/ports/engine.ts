import type { ActivityUpdate } from '../activity/activityState';
import type { Fields } from '../core/errors';
import type { RunEvent } from './kernels';
import type { IImages } from './window';

/** Who makes a call, and what their way in can carry. */
export interface ICaller {
  agent: string;
  /** The same for all calls of one agent. Two agents can have one name. With none, each call is another agent's. */
  agentId?: string;
  /** Several agents may share `agentId`, as WebMCP tells no callers apart. */
  anonymous?: boolean;
  /** The page that the call came through. */
  windowId?: string;
  /** Where the user can open a page. It holds no token. */
  pageUrl?: string;
  /** Names the call for `IEngine.cancel`. */
  requestId?: string;
  /** Seconds before a pending result. Both default to `executionTimeout`. */
  defaultWait?: number;
  maxWait?: number;
  images?: boolean;
}

export interface IReply {
  result: Fields;
  images?: IImages['images'];
}

export type ProposalAnswer =
  | { type: 'accept' }
  | { type: 'decline'; reason?: string }
  /** The proposal no longer fits, and the agent is to be told why. */
  | { type: 'askAgain' };

/** The cells of one version of a file whose format stores no ids. */
export interface IIdSnapshot {
  version: string;
  digests: string[];
  ids: string[];
}

export type EngineEvent =
  | RunEvent
  /** A notebook has opened or closed, or the user has run or edited it. */
  | { type: 'changed'; path: string }
  | { type: 'saved'; path: string; ids: IIdSnapshot }
  | { type: 'renamed'; oldPath: string; newPath: string }
  /** How many agents are connected through `jupyter webmcp`. */
  | { type: 'agentsConnected'; count: number }
  | { type: 'dialogShown'; callId: string; windowId: string }
  | { type: 'progress'; callId: string; message: string };

/** What a window can ask of the engine. Like `IWindow`, it takes and gives plain JSON. */
export interface IEngine {
  /** Never rejects, and settles within the caller's wait. */
  call(name: string, input: unknown, caller: ICaller): Promise<IReply>;
  /** The caller has stopped listening. The work goes on. */
  cancel(requestId: string): Promise<void>;
  notify(event: EngineEvent): Promise<void>;
  /** All that agents have done, for a window that has just come. */
  activity(): Promise<ActivityUpdate[]>;
  readonly owner: IOwnerActions;
}

/** What the user does in the Agent panel and at the cells. No tool reaches these. */
export interface IOwnerActions {
  answerProposal(id: number, answer: ProposalAnswer): Promise<void>;
  /** Takes back these calls' changes. Gives the index of each cell left as it is. */
  undo(path: string, callIds: string[]): Promise<number[]>;
  clearMark(path: string, cellId: string): Promise<void>;
  dismissBand(path: string): Promise<void>;
  show(
    windowId: string,
    path: string,
    cellId?: string
  ): Promise<'shown' | 'noSuchCell' | 'otherWindow'>;
}
