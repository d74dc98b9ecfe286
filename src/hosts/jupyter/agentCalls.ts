import type { ICaller, IReply } from '../../engine/ports/engine';
import type { IAgentCall, IAgentReply } from './messages';

/** Most MCP clients give up on a call at 60 s. */
const DEFAULT_WAIT_SECONDS = 50;
const LEAST_WAIT_SECONDS = 5;
const MAX_WAIT_SECONDS = 600;

/** Who makes a call that has come through the server. */
export function callerOf({ agent, agentId, waited }: IAgentCall): ICaller {
  return {
    agent,
    agentId: agentId ?? undefined,
    defaultWait: Math.max(
      DEFAULT_WAIT_SECONDS - Math.floor(waited),
      LEAST_WAIT_SECONDS
    ),
    maxWait: MAX_WAIT_SECONDS,
    images: true
  };
}

export function agentReplyOf({ result, images = [] }: IReply): IAgentReply {
  const text = JSON.stringify(result);
  return { text, isError: result.isError === true, images };
}
