import type { Fields } from '../core/errors';
import type { IPolicy } from '../guardrails/policy';
import { defineTool } from './tool';

export const getContext = defineTool({
  name: 'get_context',
  title: 'Get context',
  description:
    'What the user has open and selected, plus kernels, dialogs, pending calls and the owner\'s limits. Use it when the user says "this" or "here"; with a known path, skip it.',
  effect: 'read',
  arguments: {},
  endsOthers: true,
  async handler(_args, call, { context, dialogs, engine, pending }) {
    const [described, open] = await Promise.all([
      context.describe(call),
      dialogs.describe(call)
    ]);
    return {
      ...described,
      engine,
      dialogs: open,
      pending: pending.describe(),
      limits: limitsOf(call.policy, call.longestWait)
    };
  }
});

function limitsOf(policy: IPolicy, executionTimeout: number): Fields {
  const { execution, reviewEdits, maxResultLength } = policy;
  const lists = (
    ['disabledTools', 'blockedCommands', 'allowedCommands'] as const
  )
    .filter(key => policy[key].length)
    .map(key => [key, policy[key]] as const);
  return {
    execution,
    reviewEdits,
    executionTimeout,
    maxResultLength,
    ...Object.fromEntries(lists)
  };
}
