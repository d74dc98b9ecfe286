import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { movedPath } from '../core/paths';
import { excerpt } from '../core/text';
import type { Call } from './call';

/** The calls in flight, and the settled ones that an agent may still ask for. */
export class PendingCalls {
  get inFlight(): Call[] {
    return [...this._inFlight.keys()];
  }

  /** The calls in flight that were added with this key, the latest first. */
  withKey(key: string): Call[] {
    return this.inFlight
      .filter(call => this._inFlight.get(call) === key)
      .reverse();
  }

  add(call: Call, key?: string): void {
    if (this._inFlight.size >= LIMITS.callsInFlight && !call.tool.endsOthers) {
      throw new ToolError(
        'TOO_LARGE',
        `${LIMITS.callsInFlight} calls are in flight, which is the limit. Wait for some, or call interrupt_kernel.`
      );
    }
    this._inFlight.set(call, key);
  }

  retire(call: Call): void {
    this._inFlight.delete(call);
    if (call.isCollectable) {
      this.keep(call);
    }
  }

  /** Keeps a settled call for an agent to ask for. */
  keep(call: Call): void {
    if (!this._settled.includes(call)) {
      this._settled.push(call);
      this._settled.splice(0, this._settled.length - LIMITS.settledCalls);
    }
  }

  find(id: string): Call | undefined {
    return [...this.inFlight, ...this._settled].find(call => call.id === id);
  }

  get(pendingId: string): Call {
    const call = this.find(pendingId);
    if (!call) {
      throw new ToolError(
        'NOT_FOUND',
        `No call "${excerpt(pendingId)}" is known: it is old, or the server, the keeper or the page that ran it has ended. The kernel may still be running it, so check with get_context before you run it again.`
      );
    }
    return call;
  }

  /** The calls that are under way, and once each, those that ended unheard of. */
  describe(): Fields[] {
    return [
      ...this._settled.filter(call => !call.wasReported),
      ...this.inFlight.filter(call => call.isCollectable || call.tool.runs)
    ].map(call => {
      // Listing its id lets an agent ask for it.
      call.isCollectable = true;
      call.wasReported ||= !!call.result;
      const { id, tool, path } = call;
      return {
        pendingId: id,
        tool: tool.name,
        path,
        done: call.result && true
      };
    });
  }

  rename(oldPath: string, newPath: string): void {
    for (const call of [...this.inFlight, ...this._settled]) {
      call.path &&= movedPath(call.path, oldPath, newPath);
    }
  }

  private _inFlight = new Map<Call, string | undefined>();
  private _settled: Call[] = [];
}
