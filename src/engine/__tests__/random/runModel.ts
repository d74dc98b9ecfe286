import type { MemoryKernel } from '../../../hosts/memory/kernel';
import type { Result } from '../support/world';
import type { IAnswer, ICall } from './calls';
import { nameOf, runsCode } from './calls';
import { NOTEBOOKS } from './copies';
import { cellOf, tagsIn } from './lines';
import type { Observer } from './observer';
import type { Stage } from './stage';

interface IExecution {
  path: string;
  code: string;
  process: string;
  at: number;
}

/** The promises about code: what may run, how often, and in which kernel. */
export class RunModel {
  constructor(
    private _stage: Stage,
    private _observer: Observer
  ) {
    _stage.world.onExecute = (...begun) => this._onExecute(...begun);
  }

  /** The ids of the messages that the user's runs have sent. */
  readonly usersMessages = new Set<string>();

  onAnswer({ call, result, heardBy }: IAnswer): void {
    if (result.status || !runsCode(call)) {
      return;
    }
    const stage = this._stage;
    const during = this._executions.filter(
      ({ path, at }) => path === call.path && at >= call.sentAt
    );
    const outputs: string[] = (result.cells ?? [result]).map(
      (each: Result) => each.output ?? ''
    );
    const ran = during.flatMap(({ code }) => tagsIn(code));
    for (const tags of outputs.map(tagsIn)) {
      stage.check(
        isRepeat(call, stage.calls) || tags.every(tag => ran.includes(tag)),
        'outputs are of this run',
        `${tags} in ${nameOf(call)}`
      );
    }
    const failed = outputs.findIndex(text => /Oops|Interrupt/.test(text));
    stage.check(
      failed < 0 || (!result.success && !outputs.slice(failed + 1).join('')),
      'nothing runs after a failed cell',
      nameOf(call)
    );
    if (failed >= 0 && result.skipped) {
      stage.count('a failure skipped cells');
    }
    const wasClosed = stage.closings.some(
      ({ path, at }) => path === call.path && during.some(each => each.at < at)
    );
    if (wasClosed && result.success) {
      stage.count('a run outlived its page');
    }
    stage.check(
      !/closed the notebook|tab .*closed/.test(result.error) || !ranCount(call),
      'a run outlives its page',
      nameOf(call)
    );
    if (heardBy === call.agent) {
      this._checkNews(call, result, during);
    }
  }

  /** Once every call has its result: kernels ran what results say, and no more. */
  finish(): void {
    const { calls } = this._stage;
    for (const path of NOTEBOOKS) {
      const runs = calls.filter(
        call =>
          call.path === path &&
          runsCode(call) &&
          // A retry is given the id of the call that it repeats.
          (!call.pendingId ||
            calls.find(each => each.pendingId === call.pendingId) === call)
      );
      let [least, most] = [0, 0];
      for (const call of runs) {
        const count = ranCount(call);
        const unsure = Number(lostItsKernel(call.result!));
        least += isRepeat(call, calls) ? 0 : count;
        most += count + unsure;
      }
      // An undo can leave a cell blank. That counts as run, but is not sent.
      least = this._observer.heldSince(path, 'runnable ', 0) ? 0 : least;
      const { length } = this._executions.filter(each => each.path === path);
      this._stage.check(
        least <= length && length <= most,
        'what is reported ran once, and nothing else ran',
        `${path} ran ${length} pieces, not ${least} to ${most}`
      );
    }
  }

  private _onExecute(code: string, kernel: MemoryKernel, id: string): void {
    const [stage, observer] = [this._stage, this._observer];
    const users = this.usersMessages.has(id);
    stage.note(`kernel begins ${users ? "the user's " : ''}${tagsIn(code)}`);
    if (users) {
      return;
    }
    const path = NOTEBOOKS.find(each => stage.world.server.at(each) === kernel);
    const at = Date.now();
    const isLoose = stage.openCalls.some(({ args }) => args.code === code);
    const tool = isLoose ? 'run_code' : 'run_cell';
    const { longestDelay } = stage;
    this._executions.push({ path: path!, code, process: kernel.process, at });
    stage.busyCell = cellOf(code);
    stage.check(
      observer.heldSince('settings', tool, at - longestDelay),
      'only what the guardrails allow runs',
      `${tagsIn(code)}`
    );
    const fact = isLoose ? 'writable' : `runnable ${code}`;
    stage.check(
      observer.heldSince(path!, fact, at - stage.lookTime),
      'only current code of a writable cell runs',
      `${cellOf(code)} as ${tagsIn(code)}`
    );
  }

  /** It is judged only where it is clear which kernel the agent knew, and which one ran. */
  private _checkNews(call: ICall, result: Result, during: IExecution[]): void {
    const { calls } = this._stage;
    const key = `${call.agent} ${call.path}`;
    const known = this._known.get(key);
    const [process, other] = new Set(during.map(each => each.process));
    const isClear = result.success && ranCount(call) && process && !other;
    const restartedIt = calls.some(
      each =>
        each.tool === 'restart_kernel' &&
        `${each.agent} ${each.path}` === key &&
        (each.endedAt ?? Infinity) >= (known?.since ?? 0)
    );
    if (isClear && known && known.process !== process && !restartedIt) {
      this._stage.count('a run in a changed kernel');
      this._stage.check(
        result.kernelStarted || known.at >= call.sentAt,
        'a changed kernel is told',
        nameOf(call)
      );
    }
    if (isClear) {
      this._known.set(key, { process, at: Date.now(), since: call.sentAt });
    } else if (result.kernelStarted || process) {
      this._known.delete(key);
    }
  }

  private _executions: IExecution[] = [];
  /** By agent and notebook, the kernel of the last run that it has heard of. */
  private _known = new Map<
    string,
    { process: string; at: number; since: number }
  >();
}

function ranCount({ tool, result = {} }: ICall): number {
  if (tool === 'run_code') {
    return Number(result.success || result.code === 'EXECUTION_ERROR');
  }
  const ranOne =
    result.cells && !result.skipped && !/nothing ran/.test(result.note);
  return result.ran ?? Number(!!ranOne);
}

/** Whether one more piece may have begun than the result can tell. */
function lostItsKernel({ code, error }: Result): boolean {
  return (
    /^(KERNEL_|SERVER_)/.test(code) ||
    (code === 'ABORTED' && /no longer available/.test(error))
  );
}

/** Whether the same agent had made the same call, and had no result yet. */
function isRepeat(call: ICall, calls: ICall[]): boolean {
  const key = ({ agent, tool, args }: ICall): string =>
    JSON.stringify([agent, tool, { ...args, timeout: 0 }]);
  return calls
    .slice(0, calls.indexOf(call))
    .some(
      each =>
        each.tool === call.tool &&
        (each.endedAt ?? Infinity) >= call.sentAt &&
        key(each) === key(call)
    );
}
