import type * as nbformat from '@jupyterlab/nbformat';

import { KeyedQueue } from '../core/async';
import type { IKernel } from '../kernels/kernels';
import type { ICall } from '../ports/call';
import type { RunEvent } from '../ports/kernels';
import { runIdOf } from './route';
import type { Run } from './run';

/** A display of an older run than this no longer follows its updates. */
const MOST_WITH_DISPLAYS = 100;

type OnDisplayUpdated = (cellId: string, outputs: nbformat.IOutput[]) => void;

/** The runs under way. Those of one kernel take turns, in arrival order. */
export class Runs {
  /** Never rejects. */
  async execute(
    run: Run,
    call: ICall,
    connect: () => Promise<IKernel>
  ): Promise<void> {
    this._underWay.set(run.id, { run, call });
    await run.execute(connect, (id, job) => this._turns.run(id, job));
    this._underWay.delete(run.id);
  }

  /** Until it is dropped, also after the run. */
  followDisplays(run: Run, listener: OnDisplayUpdated): void {
    this._displays.set(run.id, listener);
    if (this._displays.size > MOST_WITH_DISPLAYS) {
      this._displays.delete([...this._displays.keys()][0]);
    }
  }

  notify(event: Extract<RunEvent, { runId: string }>): void {
    const runId = runIdOf(event.runId);
    const underWay = this._underWay.get(runId);
    if (event.type === 'began') {
      underWay?.run.begun(event.cellId, event.messageId);
    } else if (event.type === 'asking') {
      if (underWay) {
        underWay.run.route.told.prompt = event.prompt;
      }
    } else if (event.type === 'prompted') {
      underWay?.call.awaitUser();
    } else {
      this._displays.get(runId)?.(event.cellId, event.outputs);
    }
  }

  private _displays = new Map<string, OnDisplayUpdated>();
  private _turns = new KeyedQueue();
  private _underWay = new Map<string, { run: Run; call: ICall }>();
}
