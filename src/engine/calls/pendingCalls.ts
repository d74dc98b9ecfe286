import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { excerpt } from '../core/text';
import type { Call } from './call';

/** They end other calls or tell of them, so they must always get through. */
const ALWAYS_ADMITTED = [
  'get_context',
  'wait_for_result',
  'answer_dialog',
  'interrupt_kernel',
  'restart_kernel'
];

/** The calls in flight, and the settled ones that an agent may still ask for. */
export class CallTable {
  get inFlight(): Call[] {
    return [...this._inFlight.keys()];
  }

  /** The call in flight that was added with this key. */
  twinOf(key: string): Call | undefined {
    return [...this._inFlight].find(([, each]) => each === key)?.[0];
  }

  add(call: Call, key?: string): void {
    if (
      this._inFlight.size >= LIMITS.callsInFlight &&
      !ALWAYS_ADMITTED.includes(call.tool.name)
    ) {
      throw new ToolError(
        'TOO_LARGE',
        `${LIMITS.callsInFlight} calls are in flight, which is the limit. Wait for some, or call interrupt_kernel.`
      );
    }
    this._inFlight.set(call, key);
  }

  retire(call: Call): void {
    this._inFlight.delete(call);
    if (call.detached) {
      this._settled.push(call);
      this._settled.splice(0, this._settled.length - LIMITS.settledCalls);
    }
  }

  /** Keeps a result from another tab that its caller did not stay for. */
  keepUncollected(call: Call, result: Fields): void {
    call.detached = true;
    call.settle(result);
    this.retire(call);
  }

  get(pendingId: string): Call {
    const call = [...this.inFlight, ...this._settled].find(
      ({ id }) => id === pendingId
    );
    if (!call) {
      throw unknownPendingId(pendingId);
    }
    return call;
  }

  /** The calls that are under way, and once each, those that ended unheard of. */
  describe(): Fields[] {
    return [
      ...this._settled.filter(call => !call.known),
      ...this.inFlight.filter(call => call.detached || call.tool.runs)
    ].map(call => {
      // Listing its id lets an agent ask for it.
      call.detached = true;
      call.known ||= !!call.result;
      const { id, tool, path } = call.entry;
      return { pendingId: id, tool, path, done: call.result && true };
    });
  }

  private _inFlight = new Map<Call, string | undefined>();
  private _settled: Call[] = [];
}

function unknownPendingId(pendingId: string): ToolError {
  return new ToolError(
    'NOT_FOUND',
    `No call "${excerpt(pendingId)}" is known: it is old, or its page was reloaded or closed. The kernel may still be running it, so check with get_context before you run it again.`
  );
}
