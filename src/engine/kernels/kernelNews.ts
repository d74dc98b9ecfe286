import type { Fields } from '../core/errors';
import { movedPath } from '../core/paths';
import { excerpt } from '../core/text';
import type { INotebook } from '../notebooks/notebook';
import type { ICall } from '../ports/call';
import type { IState } from '../ports/state';
import type { IKernel } from './kernels';
import { namedSpecOf } from './kernelSpecs';

const KEY = 'kernels';
const MOST_RECORDS = 200;

/** `place` is a notebook's path, or the id of a kernel that has no notebook. */
interface IRecord {
  agentId: string;
  place: string;
  process: string;
}

/** Tells each agent when its code ran in another kernel than it had reason to expect. */
export class KernelNews {
  constructor(private _state: IState) {
    this._records = (_state.recall(KEY) ?? []) as IRecord[];
  }

  /** The fields for the result of a call whose code ran in `process`. */
  tell(
    call: ICall,
    notebook: INotebook | undefined,
    kernel: IKernel,
    process?: string
  ): Fields {
    const place = notebook?.document.path ?? kernel.id;
    const here = this._records.filter(record => record.place === place);
    const own = here.find(({ agentId }) => agentId === call.agentId);
    // After a reload or a reconnect an agent has a new id.
    const expected = (own ?? here.at(-1))?.process ?? process;
    const changed = process !== undefined && process !== expected;
    if (process !== undefined) {
      call.onDelivery(() => this.note(call, place, process));
    }
    const notes = [
      kernel.isNew
        ? 'This ran in a new kernel, with no earlier variables.'
        : changed &&
          'This ran in a new kernel: the one of the last run has been restarted or replaced, and its variables are gone.',
      notebook &&
        (kernel.isNew || changed || !own) &&
        swapNote(notebook, kernel)
    ].filter(Boolean);
    return {
      kernelStarted: kernel.isNew || changed || undefined,
      note: notes.join(' ') || undefined
    };
  }

  /** The agent knows of this process. */
  note({ agentId }: ICall, place: string, process: string): void {
    const isOwn = (record: IRecord): boolean =>
      record.agentId === agentId && record.place === place;
    if (this._records.find(isOwn)?.process !== process) {
      const others = this._records.filter(record => !isOwn(record));
      this._store([...others, { agentId, place, process }]);
    }
  }

  rename(oldPath: string, newPath: string): void {
    this._store(
      this._records.map(record => ({
        ...record,
        place: movedPath(record.place, oldPath, newPath)
      }))
    );
  }

  private _store(records: IRecord[]): void {
    this._records = records.slice(-MOST_RECORDS);
    this._state.remember(KEY, this._records);
  }

  private _records: IRecord[];
}

/** Says so if a kernel is of another spec than its notebook names. */
export function swapNote(
  notebook: INotebook,
  { spec }: IKernel
): string | undefined {
  const named = namedSpecOf(notebook) ?? spec;
  return named === spec
    ? undefined
    : `The notebook names the kernel "${excerpt(named)}", but this is "${spec}".`;
}
