import type { IStorageRequest } from '../../../hosts/memory/storage';
import type { ProposalAnswer } from '../../ports/engine';
import type { CellSpec } from './notebookJson';
import type { PLACES, Result, World } from './world';
import { pass, worldWith } from './world';

export type Place = (typeof PLACES)[number];

/** For long lists of cases, in which it does not matter whose window holds the notebook. */
export const HOLDERS = ['closed', 'open in another window'] as const;

/** Code that runs until the gate `go` opens. */
export const WAIT = 'wait_for("go")';

export const ALL = { notebookPath: 'a.ipynb', all: true };

export function cell(cellId: string): { notebookPath: string; cellId: string } {
  return { notebookPath: 'a.ipynb', cellId };
}

export function code(text: string): object {
  return { notebookPath: 'a.ipynb', code: text };
}

/** The arguments of an edit that needs no hash. */
export function replacing(id: string, find: string, replace: string): object {
  return { ...cell(id), find, replace };
}

export function failure(code: string, cause = /./): object {
  return { success: false, code, error: expect.stringMatching(cause) };
}

/** `worldWith`, and more of what a user or a program can do to the notebook. */
export function sceneWith(
  place: Place,
  cells: CellSpec[],
  extra?: Record<string, unknown>
) {
  const scene = worldWith(place, cells, extra);
  const { world, agent, notebook, notebookPath, live } = scene;
  const inFile = (change: (json: Result) => unknown): void => {
    const json = live();
    change(json);
    world.write(notebookPath, JSON.stringify(json));
  };
  return {
    ...scene,
    remove: (index: number) =>
      notebook
        ? notebook.cut(index)
        : inFile(json => json.cells.splice(index, 1)),
    /** With no `index`, the whole notebook. */
    restrict: (access: 'read' | 'none', index?: number) =>
      notebook
        ? notebook.setAccess(access, index)
        : inFile(json => {
            const { metadata } = index === undefined ? json : json.cells[index];
            metadata.jupyter_webmcp = { access };
          }),
    /** Lets `WAIT` end, a moment later, and gives the call's final result. */
    release: async (pending: Result): Promise<Result> => {
      await pass(100);
      world.openGate('go');
      return agent.settle(pending);
    },
    /** The cells, less the mark of trust that a server does not store. */
    cells: (): Result[] =>
      live().cells.map((each: Result) => ({
        ...each,
        metadata: { ...each.metadata, trusted: undefined }
      })),
    /** The text that each cell has printed. */
    printed: (): string[] =>
      live().cells.map(({ outputs = [] }: Result) =>
        outputs.map(({ text }: Result) => text).join('')
      )
  };
}

export type Scene = ReturnType<typeof sceneWith>;

/** The owner answers the oldest proposal. */
export function answer(world: World, given: ProposalAnswer): Promise<void> {
  const [{ id }] = world.activity.proposals;
  return world.engine.owner.answerProposal(id, given);
}

/** Lets `fault` happen just before the next request to storage that `matches`. */
export function beforeStorage(
  { storage }: World,
  matches: (request: IStorageRequest) => unknown,
  fault: () => unknown
): void {
  storage.before = request => {
    if (matches(request)) {
      storage.before = () => undefined;
      return fault();
    }
  };
}

/** Lets `fault` happen at the next call of this method of a window. */
export function inTransit(
  world: World,
  method: string,
  when: 'request' | 'answer',
  fault: () => unknown
): void {
  world.inTransit = ({ path }, direction) => {
    if (path.at(-1) === method && direction === when) {
      world.inTransit = () => undefined;
      return fault();
    }
  };
}
