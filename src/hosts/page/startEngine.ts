import type { ActivityUpdate } from '../../engine/activity/activityState';
import { createEngine } from '../../engine/engine';
import { faultyPolicy } from '../../engine/guardrails/policy';
import type { IEngine } from '../../engine/ports/engine';
import type { IState } from '../../engine/ports/state';
import type { IStorage } from '../../engine/ports/storage';
import { tabId } from './tabs/tabId';
import type { ITabParts } from './tabs/tabWindows';
import { TabWindows } from './tabs/tabWindows';

const SUCCEEDED = faultyPolicy(
  'this tab was frozen, and another has taken over its calls. Repeat the call.'
);

let starts = 0;

/** Runs the engine in this page, until `term` aborts. */
export function startEngine(
  parts: ITabParts & { state: IState; storage: IStorage },
  term: AbortSignal,
  history: ActivityUpdate[],
  publish: (updates: ActivityUpdate[]) => void
): IEngine {
  const { state, storage, window: own } = parts;
  const warn = (event: Event): void => event.preventDefault();
  return createEngine(
    {
      id: starts++ ? `${tabId}-${starts}` : tabId,
      kind: 'page',
      storage,
      kernels: own.kernels,
      windows: new TabWindows(parts, publish),
      // Every write and every cell is checked against the policy first.
      state: Object.create(state, {
        policy: { get: () => (term.aborted ? SUCCEEDED : state.policy) }
      }) as IState,
      keepAlive: () => {
        const listener = warn.bind(undefined);
        window.addEventListener('beforeunload', listener);
        return () => window.removeEventListener('beforeunload', listener);
      }
    },
    history
  );
}
