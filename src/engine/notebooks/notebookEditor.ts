import type { Activity } from '../activity/activity';
import type { IChange } from '../activity/change';
import { sourceOf } from '../activity/change';
import { assertFewCells } from '../core/limits';
import type { Creator } from '../documents/creator';
import type { Documents } from '../documents/document';
import type { SeenTexts } from '../documents/seenTexts';
import type { ICall } from '../ports/call';
import type { Fields } from '../core/errors';
import type { ICell } from './cell';
import { blankCell } from './cell';
import { Draft } from './draft';
import type { Edit, INewCell } from './edits';
import { assertWellFormed } from './edits';
import type { INotebook, INotebookView } from './notebook';
import { assertNoConflict, assertVisible, runStateOf } from './notebook';
import type { Notebooks } from './notebooks';
import { planEdits } from './planEdits';
import type { ProposalRequest, Proposals } from './proposals';
import type { Saves } from './saves';

export interface IEdited {
  notebook: Pick<INotebookView, 'cells' | 'ids'>;
  changes: IChange[];
  saved: boolean;
  seen: SeenTexts;
}

export interface IEditOptions {
  notebookHash?: string;
  /** The call goes on to run the cells. */
  runs?: boolean;
  /** Throws if the call could not go on after the edit. */
  check?(notebook: INotebook): void;
}

export interface IEditorParts {
  activity: Activity;
  creator: Creator;
  documents: Documents;
  notebooks: Notebooks;
  proposals: Proposals;
  saves: Saves;
}

/** Carries out agents' edits, asking the user where they must be asked. */
export class NotebookEditor {
  constructor(private _parts: IEditorParts) {}

  /** Makes all of `edits` or none. */
  async edit(
    path: string,
    edits: Edit[],
    call: ICall,
    options: IEditOptions = {}
  ): Promise<IEdited & { notebook: INotebook }> {
    const { activity, documents, notebooks, proposals, saves } = this._parts;
    edits.forEach(assertWellFormed);
    assertFewCells(
      edits.flatMap(edit => (edit.action === 'add' && edit.cells) || []).length
    );
    const document = documents.at(path);
    const seen = document.seenBy(call);
    const outputsOf = (notebook: INotebook): readonly ICell[] =>
      cellsTouchedBy(edits, notebook);
    const plan = (notebook: INotebook): IChange[] => {
      assertNoConflict(assertVisible(notebook));
      options.check?.(notebook);
      return planEdits(notebook, edits, {
        notebookHash: options.notebookHash,
        isBusy: id => !!runStateOf(notebook, id),
        seen
      });
    };
    // An accepted proposal is planned again, as the notebook may have moved on.
    for (let accepted = false; ; accepted = true) {
      const done = await notebooks.change(
        document,
        live => {
          call.assertStillAllowed();
          const changes = plan(live);
          const question = accepted
            ? undefined
            : questionOf(live, changes, call);
          return { changes: question ? [] : changes, question };
        },
        outputsOf
      );
      const { changes, question } = done.plan;
      if (!question) {
        activity.recordEdit(document.path, call, changes);
        noteWritten(seen, changes);
        void proposals.replan(document.path);
        if (options.runs) {
          saves.beforeRun(document, done, call, changes);
        }
        const saved = options.runs
          ? done.saved
          : await saves.afterEdit(document, done, call, changes);
        return { notebook: done.notebook, changes, saved, seen };
      }
      await proposals.ask({ ...question, runs: options.runs }, call, async () =>
        plan(await notebooks.readAsOwner(document.path, { outputsOf }))
      );
    }
  }

  async create(
    path: string,
    cells: INewCell[],
    metadata: Fields,
    call: ICall
  ): Promise<IEdited> {
    const { activity, creator, documents, proposals } = this._parts;
    const document = documents.at(path);
    const { ids } = document;
    const draft = new Draft([]);
    cells.forEach(({ content = '', cellType = 'code' }, index) =>
      draft.insert(index, ids.fresh(), blankCell(cellType, content))
    );
    const { changes } = draft;
    if (call.policy.reviewEdits && changes.length) {
      await creator.assertPossible(path);
      await proposals.ask({ kind: 'review', path, changes }, call);
    }
    await creator.create(
      document,
      {
        type: 'notebook',
        format: 'json',
        content: {
          cells: draft.cells.map(cell => ({ ...cell.toJSON(), id: cell.id })),
          metadata,
          nbformat: 4,
          nbformat_minor: 5
        }
      },
      call
    );
    const seen = document.seenBy(call);
    activity.recordEdit(document.path, call, changes);
    noteWritten(seen, changes);
    return {
      notebook: { cells: draft.cells, ids },
      changes,
      saved: true,
      seen
    };
  }
}

function noteWritten(seen: SeenTexts, changes: readonly IChange[]): void {
  for (const { id, before, after } of changes) {
    if (after) {
      seen.wrote(id, before ? sourceOf(before.cell) : '', sourceOf(after.cell));
    }
  }
}

/** A change records the whole of each cell that it touches, for undo. */
function cellsTouchedBy(edits: Edit[], notebook: INotebook): readonly ICell[] {
  if (edits.some(edit => edit.action === 'clear_outputs' && !edit.cellId)) {
    return notebook.cells;
  }
  const ids = new Set([
    notebook.placeholderId,
    ...edits.map(edit =>
      edit.action === 'add' ? undefined : notebook.ids.resolve(edit.cellId!)
    )
  ]);
  return notebook.cells.filter(cell => ids.has(cell.id));
}

function questionOf(
  { path, cells, typingIn }: INotebook,
  changes: IChange[],
  { policy }: ICall
): ProposalRequest | undefined {
  if (changes.length && policy.reviewEdits) {
    const [{ id, before, after }] = changes;
    const anchorId = before ? id : cells[(after?.index ?? 0) - 1]?.id;
    return { kind: 'review', path, changes, anchorId };
  }
  return changes.some(({ id }) => id === typingIn)
    ? { kind: 'typing', path, changes, anchorId: typingIn }
    : undefined;
}
