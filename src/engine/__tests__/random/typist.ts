import type { MemoryDocument } from '../../../hosts/memory/document';
import { MemoryNotebook } from '../../../hosts/memory/notebook';
import { LEVELS, TEXT_FILE } from './copies';
import { cellOf, tagsIn } from './lines';
import type { Model } from './model';
import type { Operations, Stage } from './stage';

const MOST_WINDOWS = 3;

/** What the user does in the tabs. */
export function typist(stage: Stage, model: Model): Operations {
  const { dice, lines, world } = stage;

  const inTab = (act: (tab: MemoryDocument) => unknown) => () => {
    const tab = dice.pick(stage.opened());
    const did = tab && act(tab);
    if (!did) {
      return false;
    }
    model.observer.look(tab.path);
    return `${tab.path} in ${tab.describe().windowId}: ${did}`;
  };

  /** The title stays as it is. */
  const inCell = (act: (tab: MemoryNotebook, index: number) => unknown) =>
    inTab(tab => {
      if (!(tab instanceof MemoryNotebook)) {
        return false;
      }
      const index = stage.anyCell(tab.sources);
      const name = cellOf(tab.sources[index]);
      return name && `${name} ${act(tab, index) ?? ''}`;
    });

  const save = (tab: MemoryDocument): string | false => {
    if (tab.isStale || stage.beingSaved.has(tab.path)) {
      return false;
    }
    tab.save();
    return 'saved';
  };

  const open = (): string | false => {
    const window = dice.pick(stage.windows);
    const path = dice.chance(0.2) ? TEXT_FILE : stage.anyNotebook();
    // A second tab is rare.
    const isWanted = !stage.opened(path).length || dice.chance(0.25);
    if (!window || !isWanted || window.documents.some(d => d.path === path)) {
      return false;
    }
    if (path === TEXT_FILE) {
      window.openText(path);
    } else {
      window.openNotebook(path, { kernel: dice.chance(0.8) });
    }
    model.observer.look(path);
    return `${path} in ${window.id}`;
  };

  return {
    open: [4, open],
    close: [
      2.5,
      inTab(tab => {
        const saved = dice.chance(0.7) && save(tab);
        tab.close();
        stage.closings.push({ path: tab.path, at: Date.now() });
        return saved || 'not saved';
      })
    ],
    save: [3, inTab(save)],
    type: [
      6,
      inCell((tab, index) => {
        const line = lines.write(cellOf(tab.sources[index]), 'person');
        tab.type(index, `\n${line}`);
        return line;
      })
    ],
    rewrite: [
      9,
      inCell((tab, index) => {
        tab.edit(index, lines.revise(tab.sources[index]));
        return tagsIn(tab.sources[index]);
      })
    ],
    'type in a text file': [
      4,
      inTab(
        tab =>
          tab.path === TEXT_FILE && tagsIn((tab.text = lines.revise(tab.text)))
      )
    ],
    insert: [
      2,
      inCell((tab, index) => {
        tab.insert(index, lines.write(lines.newCell(), 'person'));
        return tab.sources[index];
      })
    ],
    cut: [1.5, inCell((tab, index) => void tab.cut(index))],
    'cut and paste': [
      2,
      inCell((tab, index) => {
        const cell = tab.cut(index);
        tab.insert(dice.below(tab.sources.length + 1), cell);
      })
    ],
    run: [
      3,
      inCell((tab, index) => {
        // JupyterLab sends nothing to a kernel that is dead.
        if (tab.kernel && !tab.kernel.health.gone) {
          void tab.run(index);
          const { message } = tab.kernel.requests.open.at(-1)!;
          model.runs.usersMessages.add(message.header.msg_id);
        }
      })
    ],
    'set an access level': [
      4,
      inCell((tab, index) => {
        const ofCell = dice.chance(0.85);
        const level = dice.pick(LEVELS);
        tab.setAccess('write');
        tab.setAccess(level, ofCell ? index : undefined);
        return `${level}${ofCell ? '' : ' for the notebook'}, ${save(tab)}`;
      })
    ],
    'open a window': [
      1,
      () => {
        if (stage.windows.length >= MOST_WINDOWS) {
          return false;
        }
        const window = world.openWindow();
        model.observer.watch(window);
        stage.windows.push(window);
        return window.id;
      }
    ],
    'close a window': [
      0.7,
      () => {
        const window = dice.pick(stage.windows);
        if (!window) {
          return false;
        }
        const { documents } = window;
        stage.windows = stage.windows.filter(each => each !== window);
        world.closeWindow(window);
        stage.closings.push(
          ...documents.map(({ path }) => ({ path, at: Date.now() }))
        );
        documents.forEach(({ path }) => model.observer.look(path));
        return window.id;
      }
    ]
  };
}
