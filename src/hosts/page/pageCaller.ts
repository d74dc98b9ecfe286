import type { ICaller } from '../../engine/ports/engine';
import { tabId } from './tabs/tabId';

/** WebMCP does not say who calls, so all that call through one page load count as one agent. */
export const PAGE_CALLER: ICaller = {
  agent: 'Agent',
  agentId: tabId,
  anonymous: true
};
