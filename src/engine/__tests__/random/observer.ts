import type { MemoryDocument } from '../../../hosts/memory/document';
import { MemoryNotebook } from '../../../hosts/memory/notebook';
import type { MemoryWindow } from '../../../hosts/memory/window';
import { hashText } from '../../core/text';
import type { ICopy } from './copies';
import {
  copyOfOpen,
  copyOfText,
  holdersAmong,
  levelOf,
  tagsOf
} from './copies';
import { cellOf } from './lines';
import type { Stage } from './stage';
import { Timeline } from './timeline';

const GUARDED_TOOLS = ['run_cell', 'run_code'];
const FOLLOWING = ['followNotebook', 'followText'];

/** Watches the files, the tabs and the settings, and knows what held when. */
export class Observer {
  constructor(private _stage: Stage) {
    const { storage } = _stage.world;
    const write = storage.write.bind(storage);
    storage.write = (path, text) => {
      // Nobody else writes during the engine's own save.
      const before = _stage.beingSaved.delete(path) && this._stored(path);
      write(path, text);
      if (before) {
        this.onEngineChange(path, before, this._stored(path));
      }
      this.look(path);
    };
    this.watch(_stage.world.page);
    this.noteSettings({});
  }

  /** Every text that a cell has had. Only here is it known how a hash is made. */
  readonly textsByHash = new Map<string, string>();
  onEngineChange: (path: string, before: ICopy, after: ICopy) => void = () =>
    undefined;
  /** `unsaved`: the tab's lines that no file has had. */
  onFollow: (
    path: string,
    before: ICopy,
    after: ICopy,
    unsaved: string[]
  ) => void = () => undefined;

  /** Of a document, or of `settings`. */
  heldSince(subject: string, fact: string, time: number): boolean {
    return this._timeline(subject).heldSince(fact, time);
  }

  watch(window: MemoryWindow): void {
    const port = window.port.documents as Record<string, any>;
    for (const name of ['updateNotebook', 'writeText', 'save', ...FOLLOWING]) {
      const method = port[name];
      port[name] = (id: string, ...args: unknown[]) => {
        const document = window.documents.find(each => each.id === id);
        const before = document && this._open(document);
        const answer = method(id, ...args);
        if (before) {
          const { path } = document;
          if (FOLLOWING.includes(name)) {
            const unsaved = tagsOf(before).filter(
              tag => !this.heldSince(path, `stored ${tag}`, 0)
            );
            this.onFollow(path, before, this._open(document), unsaved);
          } else {
            this.onEngineChange(path, before, this._open(document));
          }
          this.look(path);
        }
        return answer;
      };
    }
    const { autosave } = port;
    port.autosave = async (id: string) => {
      const document = window.documents.find(each => each.id === id);
      const outcome = await autosave(id);
      this.look(document!.path);
      return outcome;
    };
  }

  noteSettings(settings: Record<string, any>): void {
    const { execution = 'any', disabledTools = [], reviewEdits } = settings;
    const allowed = GUARDED_TOOLS.filter(
      tool =>
        !disabledTools.includes(tool) &&
        (execution === 'any' || (execution === 'cells' && tool === 'run_cell'))
    );
    this._timeline('settings').set([
      ...(this._stage.world.state.paused ? [] : allowed),
      reviewEdits ? 'reviewed' : 'unreviewed'
    ]);
  }

  /** To be called after each change to a document. */
  look(path: string): void {
    const tabs = this._stage.opened(path);
    const stored = this._stored(path);
    const copies = [stored, ...tabs.map(tab => this._open(tab))];
    const holders = tabs.length
      ? holdersAmong(tabs).map(tab => this._open(tab))
      : [stored];
    const facts = stored.cells.flatMap(({ tags, outputTags }) => [
      ...tags.map(tag => `stored ${tag}`),
      ...outputTags.map(tag => `output stored ${tag}`)
    ]);
    if (tabs.length) {
      facts.push('open');
    }
    const levels = new Map<string, number>();
    for (const cell of holders.flatMap(holder => holder.cells)) {
      const level = levelOf(cell, copies);
      levels.set(cell.name, Math.min(level, levels.get(cell.name) ?? level));
      if (level === 0) {
        facts.push(`writable ${cell.name}`, `runnable ${cell.source}`);
      }
    }
    levels.forEach((_, name) => this._names.add(name));
    for (const name of this._names) {
      if (levels.get(name) !== 2) {
        facts.push(`not hidden ${name}`);
      }
    }
    if (copies.every(copy => copy.level === 0)) {
      facts.push('writable');
    }
    if (holders.some(each => `${tagsOf(each)}` === `${tagsOf(stored)}`)) {
      facts.push('saved');
    }
    this._timeline(path).set(facts);
  }

  /** Whether some tab has this line now, or this output. */
  isInTab(path: string, tag: string, part: 'tags' | 'outputTags'): boolean {
    return this._stage
      .opened(path)
      .some(tab =>
        this._open(tab).cells.some(cell => cell[part].includes(tag))
      );
  }

  /** Whether a line's cell has been hidden all the while from `time` on. */
  wasHidden(path: string, tag: string, time: number): boolean {
    const name = cellOf(tag);
    return (
      this._names.has(name) && !this.heldSince(path, `not hidden ${name}`, time)
    );
  }

  private _stored(path: string): ICopy {
    const text = this._stage.world.storage.read(path)!;
    const last = this._files.get(path);
    const copy =
      last?.text === text ? last.copy : this._take(copyOfText(path, text));
    this._files.set(path, { text, copy });
    return copy;
  }

  private _open(document: MemoryDocument): ICopy {
    if (!(document instanceof MemoryNotebook)) {
      return this._take(copyOfOpen(document));
    }
    if (!this._tabs.has(document)) {
      document.model.shared.ydoc.on('afterTransaction', () => {
        this._tabs.set(document, undefined);
        // An output is an unsaved edit too, and can make this tab the holder.
        if (!document.edited) {
          queueMicrotask(() => this.look(document.path));
        }
      });
    }
    const copy = this._tabs.get(document) ?? this._take(copyOfOpen(document));
    this._tabs.set(document, copy);
    return copy;
  }

  private _take(copy: ICopy): ICopy {
    for (const { name, source, outputTags } of copy.cells) {
      if (!this._texts.has(source)) {
        this._texts.add(source);
        this.textsByHash.set(hashText(source), source);
      }
      this._stage.check(
        !source || outputTags.every(tag => cellOf(tag) === name),
        'outputs are in their own cell',
        `${name} has ${outputTags}`
      );
    }
    return copy;
  }

  private _timeline(subject: string): Timeline {
    const timeline = this._timelines.get(subject) ?? new Timeline();
    this._timelines.set(subject, timeline);
    return timeline;
  }

  private _files = new Map<string, { text: string; copy: ICopy }>();
  private _names = new Set<string>();
  private _tabs = new Map<MemoryDocument, ICopy | undefined>();
  private _texts = new Set<string>();
  private _timelines = new Map<string, Timeline>();
}
