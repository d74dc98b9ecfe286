import type { Result } from '../support/world';
import type { IAnswer, ICall } from './calls';
import { nameOf, runsCode } from './calls';
import type { ICopy } from './copies';
import { tagsOf } from './copies';
import { cellOf, linesIn, tagsIn } from './lines';
import type { Observer } from './observer';
import type { Stage } from './stage';

/** The promises about text: who may remove it, who may see it, and when it is stored. */
export class TextModel {
  constructor(
    private _stage: Stage,
    private _observer: Observer
  ) {
    _observer.onEngineChange = (...change) => this._onChange(...change);
    _observer.onFollow = (...change) => this._onFollow(...change);
  }

  /** The paths of the owner's undos that are under way and may have work to do. */
  readonly undoing: string[] = [];
  acceptedAt = -1;
  /** Where the user has taken the file's side in a conflict. */
  readonly yieldedPaths = new Set<string>();

  /** The lines that an agent has been shown, or has written. */
  shownTo(agent: string): Set<string> {
    const shown = this._shown.get(agent) ?? new Set();
    this._shown.set(agent, shown);
    return shown;
  }

  onAnswer({ call, result, heardBy, madeAt }: IAnswer): void {
    const stage = this._stage;
    const json = JSON.stringify(result);
    const sent = JSON.stringify(call.args);
    for (const tag of tagsIn(json)) {
      stage.check(
        !this._observer.wasHidden(call.path, tag, madeAt) || sent.includes(tag),
        'hidden text is in no result',
        `${tag} in ${nameOf(call)}`
      );
    }
    if (result.hiddenCellCount) {
      stage.count('a result left out a hidden cell');
    }
    if (heardBy) {
      const shown = this.shownTo(heardBy);
      linesIn(json).forEach(tag => shown.add(tag));
      for (const [, hash] of json.matchAll(/"sourceHash":"(\w+)"/g)) {
        const text = this._observer.textsByHash.get(hash);
        stage.check(
          text !== undefined && tagsIn(text).every(tag => shown.has(tag)),
          'no bare hash is given for an unseen text',
          `${hash} of ${tagsIn(text ?? '')} in ${nameOf(call)}`
        );
      }
    }
    if (!result.status) {
      this._checkOutcome(call, result);
    }
  }

  /** Once every call has its result. */
  finish(): void {
    for (const calls of this._deletions) {
      this._stage.check(
        calls.some(({ result }) => result?.success || admitsChange(result)),
        'a call that failed changed nothing',
        calls.map(nameOf).join()
      );
    }
  }

  private _checkOutcome(call: ICall, result: Result): void {
    const stage = this._stage;
    const name = nameOf(call);
    const held = (fact: string): boolean =>
      this._observer.heldSince(call.path, fact, call.sentAt);
    if (call.writes.length && result.success) {
      stage.check(call.applied, 'a call that succeeded made its change', name);
    } else if (call.applied) {
      stage.check(
        admitsChange(result),
        'a call that failed changed nothing',
        name
      );
    }
    if (result.saved || (result.success && call.tool === 'write_file')) {
      const outputs = runsCode(call) ? (result.cells ?? []) : [];
      const printed = tagsIn(outputs.map((cell: Result) => cell.output).join());
      // These save a tab as it is by then, less what the user has removed.
      const savesTab = call.args.save || held('open');
      const due = (tags: string[], part: 'tags' | 'outputTags'): string[] =>
        tags.filter(
          tag => !savesTab || this._observer.isInTab(call.path, tag, part)
        );
      const facts = [
        ...due(call.writes, 'tags').map(tag => `stored ${tag}`),
        ...due(printed, 'outputTags').map(tag => `output stored ${tag}`),
        ...(call.tool === 'save_notebook' ? ['saved'] : [])
      ];
      const unmet = facts.filter(fact => !held(fact));
      stage.count('saved: true');
      stage.check(!unmet.length, 'saved means stored', `${unmet} in ${name}`);
    }
  }

  private _onFollow(
    path: string,
    before: ICopy,
    after: ICopy,
    unsaved: string[]
  ): void {
    const stage = this._stage;
    const [old, now] = [tagsOf(before), tagsOf(after)];
    const added = now.filter(tag => !old.includes(tag));
    const lost = unsaved.filter(tag => !now.includes(tag));
    added.forEach(tag => this._followed.add(tag));
    if (added.length) {
      stage.note(`${path} takes in [${added}]`);
      stage.count(unsaved.length ? 'a file was merged' : 'a file was followed');
    }
    stage.check(
      added.every(tag => this._observer.heldSince(path, `stored ${tag}`, 0)),
      'only what was stored is taken in',
      `${path} gained [${added}]`
    );
    stage.check(
      !lost.length || this.yieldedPaths.has(path),
      'a file replaces no unsaved line unasked',
      `${path} lost [${lost}]`
    );
  }

  /** A change belongs to the call whose lines it adds, or else to a deletion or an undo. */
  private _onChange(path: string, before: ICopy, after: ICopy): void {
    const stage = this._stage;
    const [old, now] = [tagsOf(before), tagsOf(after)];
    const added = now.filter(tag => !old.includes(tag));
    const removed = old.filter(tag => !now.includes(tag));
    if (!added.length && !removed.length) {
      return;
    }
    const change = `${path} gained [${added}] and lost [${removed}]`;
    stage.note(change);
    const calls = stage.openCalls.filter(call => call.path === path);
    const writer = calls.find(
      call => !call.applied && call.writes.some(tag => added.includes(tag))
    );
    const suspects = writer
      ? [writer]
      : calls.filter(
          ({ deletes }) =>
            !added.length && removed.every(tag => cellOf(tag) === deletes)
        );
    const entitled = suspects.filter(call =>
      removed.every(tag => call.shown.has(tag))
    );
    const byPeople = removed.filter(tag => !stage.lines.byAgents.has(tag));
    if (writer) {
      writer.applied = true;
    } else if (this.undoing.includes(path)) {
      stage.count('undo changed text');
      return stage.check(
        byPeople.every(tag => this._followed.has(tag)) || entitled.length,
        "undo never removes a user's line",
        change
      );
    } else if (!suspects.length) {
      const promise = 'text changes only by a call, or by a first undo';
      return stage.check(false, promise, change);
    } else {
      this._deletions.push(suspects);
    }
    if (byPeople.length) {
      stage.count("an agent removed a user's line");
    }
    stage.check(entitled.length, 'no unseen text is lost', change);
    this._checkAllowed(path, suspects, removed, change);
  }

  private _checkAllowed(
    path: string,
    calls: ICall[],
    removed: string[],
    change: string
  ): void {
    const [stage, observer] = [this._stage, this._observer];
    const since = Math.min(...calls.map(call => call.sentAt));
    stage.check(
      ['writable', ...removed.map(tag => `writable ${cellOf(tag)}`)].every(
        fact => observer.heldSince(path, fact, since)
      ),
      'only writable cells change',
      change
    );
    stage.check(
      calls[0].tool === 'write_file' ||
        this.acceptedAt >= since ||
        observer.heldSince('settings', 'unreviewed', since),
      'under reviewEdits an edit waits for the user',
      change
    );
  }

  /** For each cell that has gone, the calls that may have deleted it. */
  private _deletions: ICall[][] = [];
  /** Lines that came into a tab from its file. An undo may take those back. */
  private _followed = new Set<string>();
  private _shown = new Map<string, Set<string>>();
}

/** A run lists what it wrote. If its tab went away, a call cannot know. */
function admitsChange(result: Result = {}): boolean {
  return (
    !!result.cells || /tab closed|made in the open editor/.test(result.error)
  );
}
