import { execFileSync } from 'node:child_process';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { venvProgram } from '../scripts/lib/project';
import {
  expect,
  openNotebook,
  sourcesOf,
  test,
  type App,
  type Result
} from './support';
import { lengthOf } from './support/length';

const SEED = Number(process.env.JUPYTER_WEBMCP_SEED ?? 1);
const OPERATIONS = lengthOf({ short: 200, long: 2000 });

/** What the agents were told about one notebook. */
interface Ledger {
  notebookPath: string;
  sharedId: string;
  /** The lines that agents added to the cell that they all edit. */
  sharedLines: string[];
  cells: Map<string, { owner: number; source: string; sourceHash: string }>;
}

function picker(seed: number) {
  const generator = xoroshiro128plus(seed);
  return <T>(choices: readonly T[]): T =>
    choices[uniformInt(generator, 0, Math.max(choices.length - 1, 0))];
}

async function work(
  app: App,
  owner: number,
  ledgers: Ledger[],
  count: number
): Promise<void> {
  const pick = picker(SEED * 10 + owner);
  for (let step = 0; step < count; step++) {
    const { notebookPath, cells, sharedId, sharedLines } = pick(ledgers);
    const call = async (
      tool: string,
      args: object,
      ...refusals: string[]
    ): Promise<Result> => {
      const result = await app.settle(
        app.call(tool, { notebookPath, ...args })
      );
      expect([undefined, ...refusals], `${tool}: ${result.error}`).toContain(
        result.code
      );
      return result;
    };
    const stamp = `"${owner}.${step}"`;
    const cellId = pick(
      [...cells].filter(([, cell]) => cell.owner === owner).map(([id]) => id)
    );
    const cell = cells.get(cellId);
    const place = pick([
      { position: 'start' },
      { position: 'end' },
      { referenceCellId: sharedId }
    ]);
    const note = (source: string, { id, sourceHash }: Result) =>
      cells.set(id, { owner, source, sourceHash });
    switch (
      cell
        ? pick([
            'add',
            'add',
            'edit',
            'move',
            'delete',
            'run',
            'share',
            'read',
            'save'
          ])
        : 'add'
    ) {
      case 'add':
        note(
          stamp,
          (await call('add_cell', { content: stamp, ...place })).cells[0]
        );
        break;
      case 'edit':
        note(
          stamp,
          (
            await call('edit_cell', {
              cellId,
              find: cell!.source,
              replace: stamp
            })
          ).cell
        );
        break;
      case 'move':
        await call('edit_cell', { cellId, ...place });
        break;
      case 'delete':
        await call('delete_cell', { cellId, sourceHash: cell!.sourceHash });
        cells.delete(cellId);
        break;
      case 'run': {
        const [ran] = (
          await call('run_cell', {
            cellId,
            content: stamp,
            sourceHash: cell!.sourceHash
          })
        ).cells;
        expect(ran.output).toBe(stamp.replaceAll('"', "'"));
        note(stamp, ran);
        break;
      }
      case 'share': {
        const { source, sourceHash } = (
          await call('read_cell', { cellId: sharedId })
        ).cell;
        const edit = {
          cellId: sharedId,
          sourceHash,
          content: `${source}\n${stamp}`
        };
        if ((await call('edit_cell', edit, 'STALE_CELL')).success)
          sharedLines.push(stamp);
        break;
      }
      case 'read':
        expect((await call('read_cell', { cellId })).cell.source).toBe(
          cell!.source
        );
        break;
      default:
        await call('save_notebook', {});
    }
  }
}

test('three agents and a typing user lose no edit and no keystroke', async ({
  lab,
  files,
  jupyter,
  openApp
}) => {
  test.setTimeout(60_000 + OPERATIONS * 400);
  const names = ['here.ipynb', 'there.ipynb', 'closed.ipynb', 'old.ipynb'];
  const paths = names.map(name =>
    files.writeNotebook(name, ['#', 'shared'], {
      nbformat_minor: name === 'old.ipynb' ? 4 : 5
    })
  );
  const other = await openApp(jupyter.pageUrl(`notebooks/${paths[1]}`));
  const notebook = await openNotebook(lab, paths[0], { kernel: true });
  const ledgers: Ledger[] = [];
  for (const notebookPath of paths) {
    const sharedId = (await lab.ok('read_notebook', { notebookPath })).cells[1]
      .id;
    ledgers.push({ notebookPath, sharedId, sharedLines: [], cells: new Map() });
  }

  let typed = '#';
  let working = true;
  await notebook.type(0, '');
  const typing = (async () => {
    for (const pick = picker(SEED); working;) {
      const key = pick([...'abcdefghij']);
      typed += key;
      await lab.page.keyboard.type(key, { delay: 60 });
    }
  })();
  try {
    const count = Math.ceil(OPERATIONS / 3);
    await Promise.all([
      work(lab, 0, ledgers, count),
      work(lab, 1, ledgers, count),
      work(other, 2, ledgers, count)
    ]);
  } finally {
    working = false;
    await typing;
  }

  for (const [
    index,
    { notebookPath, cells, sharedLines }
  ] of ledgers.entries()) {
    await lab.ok('save_notebook', { notebookPath });
    const sources = sourcesOf(files.readNotebook(names[index]));
    const shared = sources.find(source => source.startsWith('shared'))!;
    expect(shared.split('\n').slice(1).sort()).toEqual(sharedLines.sort());
    const expected = [
      index === 0 ? typed : '#',
      shared,
      ...[...cells.values()].map(cell => cell.source)
    ];
    expect(sources.sort(), notebookPath).toEqual(expected.sort());
  }
  const validate =
    'import json, sys, nbformat\nfor path in sys.argv[1:]: nbformat.validate(json.load(open(path)))';
  execFileSync(venvProgram('python'), [
    '-W',
    'error::FutureWarning',
    '-c',
    validate,
    ...names.map(name => files.hostPath(name))
  ]);
});
