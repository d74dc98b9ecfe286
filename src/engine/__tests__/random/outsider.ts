import type { Result } from '../support/world';
import { sourcesOf } from '../support/world';
import { notebookOf } from '../support/notebookJson';
import { LEVELS, NOTEBOOKS, TEXT_FILE } from './copies';
import { cellOf, tagsIn } from './lines';
import type { Operations, Stage } from './stage';

/** With a title that nobody touches, a notebook is never empty. */
export function writeFirstFiles({ lines, world }: Stage): void {
  const source = (cell = lines.newCell()): string =>
    `${lines.write(cell, 'person')}\n${lines.write(cell, 'person')}`;
  NOTEBOOKS.forEach((path, index) =>
    world.writeNotebook(
      path,
      [
        { cell_type: 'markdown', source: 'Title' },
        source(),
        source(),
        source()
      ],
      { nbformat_minor: 5 - index }
    )
  );
  world.write(TEXT_FILE, source());
}

/** What a program does to the files. */
export function outsider(stage: Stage): Operations {
  const { dice, lines, world } = stage;

  const inFile =
    (act: (cells: Result[], index: number, json: Result) => unknown) => () => {
      const path = stage.anyNotebook();
      const json = world.readNotebook(path);
      const index = stage.anyCell(sourcesOf(json));
      const name = cellOf(json.cells[index].source);
      if (!name || stage.beingSaved.has(path)) {
        return false;
      }
      const did = act(json.cells, index, json);
      world.write(path, JSON.stringify(json));
      return `${path}: ${name} ${did ?? ''}`;
    };

  return {
    'rewrite from outside': [
      4,
      inFile((cells, index) =>
        tagsIn((cells[index].source = lines.revise(cells[index].source)))
      )
    ],
    'insert from outside': [
      1,
      inFile((cells, index, { nbformat_minor }) => {
        const name = lines.newCell();
        const source = lines.write(name, 'person');
        const [cell] = notebookOf([source], { nbformat_minor }).cells;
        cells.splice(index, 0, { ...cell, id: cell.id && `outside-${name}` });
        return source;
      })
    ],
    'delete from outside': [
      0.5,
      inFile((cells, index) => void cells.splice(index, 1))
    ],
    'set an access level from outside': [
      1.2,
      inFile((cells, index, json) => {
        const access = dice.pick(LEVELS);
        delete json.metadata.jupyter_webmcp;
        cells[index].metadata.jupyter_webmcp = { access };
        return access;
      })
    ],
    'write a text file from outside': [
      1,
      () => {
        const text = lines.revise(world.storage.read(TEXT_FILE)!);
        return (
          !stage.beingSaved.has(TEXT_FILE) &&
          `${world.write(TEXT_FILE, text)}: ${tagsIn(text)}`
        );
      }
    ]
  };
}
