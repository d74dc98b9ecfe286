import type { IAnswer } from './calls';
import { nameOf } from './calls';
import { Observer } from './observer';
import { RunModel } from './runModel';
import type { Stage } from './stage';
import { TextModel } from './textModel';

/** The engine's promises, judged by calls, results, and what files, tabs and kernels show. */
export class Model {
  constructor(private _stage: Stage) {
    this.observer = new Observer(_stage);
    this.text = new TextModel(_stage, this.observer);
    this.runs = new RunModel(_stage, this.observer);
  }

  readonly observer: Observer;
  readonly text: TextModel;
  readonly runs: RunModel;

  onAnswer(answer: IAnswer): void {
    const { call, result } = answer;
    if (result.status) {
      call.pendingId = result.pendingId;
    } else {
      call.result = result;
      call.endedAt = Date.now();
    }
    this._stage.count(result.status ?? result.code ?? `${call.tool} succeeded`);
    this._stage.check(
      result.code !== 'INTERNAL_ERROR',
      'no call gives INTERNAL_ERROR',
      nameOf(call)
    );
    this.text.onAnswer(answer);
    this.runs.onAnswer(answer);
  }

  /** Once nothing holds any call back, and all have had time to end. */
  finish(): void {
    const { openCalls } = this._stage;
    const names = openCalls.map(nameOf).join();
    this._stage.check(!names, 'no call hangs', names);
    if (!names) {
      this.text.finish();
      this.runs.finish();
    }
  }
}
