import { countTokens } from 'gpt-tokenizer';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  expect,
  notebookOf,
  sourcesOf,
  streamOutput,
  test,
  withJoinedText,
  type App
} from './support';
import { displayOutput, readPages, readSources } from './support/reading';

const FOLDER = process.env.JUPYTER_WEBMCP_NOTEBOOKS;
const LARGE_CELL_COUNT = 150;

function generatedNotebooks(): [string, Buffer][] {
  const rows = '<tr>\n  <th>0</th>\n  <td>1.5</td>\n</tr>\n'.repeat(10);
  const table = displayOutput({
    'text/html': `<table>${rows}</table>`.split(/^/m)
  });
  const section = (n: number) => [
    { cell_type: 'markdown', source: `## Step ${n}\n第${n}步` },
    { source: `frame_${n} = load_table(${n})\nframe_${n}`, outputs: [table] },
    { source: `fit(frame_${n})`, outputs: [streamOutput('\r10%\r100%\n')] }
  ];
  const large = Array.from({ length: 60 }, (_, n) => section(n)).flat();
  return Object.entries({
    'large.ipynb': notebookOf(large, { nbformat_minor: 4 }),
    'same-ids.ipynb': notebookOf(section(0).map(cell => ({ ...cell, id: 'a' })))
  }).map(([name, json]) => [name, Buffer.from(JSON.stringify(json, null, 1))]);
}

const NOTEBOOKS: [string, Buffer][] = FOLDER
  ? readdirSync(FOLDER)
      .filter(name => name.endsWith('.ipynb'))
      .map(name => [name, readFileSync(join(FOLDER, name))])
  : generatedNotebooks();

const tokensOf = (value: unknown, indent = 0) =>
  countTokens(JSON.stringify(value, null, indent), {
    disallowedSpecial: new Set()
  });

const parse = (bytes: Buffer) =>
  JSON.parse(bytes.toString().replace(/^\uFEFF/, ''));

function storedSources(json: any): string[] {
  if (json.nbformat === 4) {
    return sourcesOf(withJoinedText(structuredClone(json)));
  }
  return json.worksheets[0].cells.map(
    ({ cell_type, level, input, source }: any) => {
      const text = [input ?? source].flat().join('');
      return cell_type === 'heading' ? `${'#'.repeat(level)} ${text}` : text;
    }
  );
}

/** The cells with each text as one string, since a save may split it anew. */
function comparableCells(json: any): any[] {
  return JSON.parse(JSON.stringify(json.cells), (key, value) =>
    Array.isArray(value) &&
    (key === 'source' || key === 'text' || /\/(?!.*json$)/.test(key))
      ? value.join('')
      : value
  );
}

function lastUniqueLine(json: any): string {
  const sources = storedSources(json);
  const everything = sources.join('\n');
  return sources
    .filter((_, index) => json.cells[index].cell_type === 'code')
    .flatMap(source => source.split('\n'))
    .findLast(line => line.length > 20 && everything.split(line).length === 2)!;
}

async function expectReadable(
  lab: App,
  notebookPath: string,
  json: any
): Promise<number> {
  const tokens = tokensOf(await lab.ok('read_notebook', { notebookPath }));
  expect(tokens).toBeLessThanOrEqual(4000);
  expect(await readSources(lab, notebookPath)).toEqual(storedSources(json));
  return tokens;
}

for (const [name, bytes] of NOTEBOOKS) {
  const json = parse(bytes);

  test(`${name} is read exactly, closed and open, and an edit changes one cell`, async ({
    lab,
    files,
    jupyter
  }) => {
    const notebookPath = files.write(name, bytes);
    const tokens = await expectReadable(lab, notebookPath, json);
    console.log(`${name}: the first read takes ${tokens} tokens`);
    expect(await lab.dialogs()).toEqual([]);

    // With no kernel, and untrusted, none of its code or scripts can run.
    await lab.open(notebookPath, { kernel: false });
    const jupytersDialogs = (await lab.dialogs()).length;
    await expectReadable(lab, notebookPath, json);
    expect(await lab.dialogs()).toHaveLength(jupytersDialogs);
    expect(files.readBytes(name).equals(bytes)).toBe(true);
    expect(await jupyter.api('GET', 'api/kernels')).toEqual([]);

    if (json.nbformat === 4) {
      const copy = files.write('copy.ipynb', bytes);
      const start = Math.floor(json.cells.length / 2);
      const { cells } = await lab.ok('read_notebook', {
        notebookPath: copy,
        start,
        end: start + 1
      });
      const { id: cellId, sourceHash } = cells[0];
      await lab.ok('edit_cell', {
        notebookPath: copy,
        cellId,
        sourceHash,
        content: 'edited'
      });
      const expected = comparableCells(json);
      expected[start].source = 'edited';
      // The server gives a new id to each cell that repeats an earlier one's.
      const ids = expected.map(cell => cell.id);
      expected
        .filter(({ id }, index) => id && ids.indexOf(id) < index)
        .forEach(cell => (cell.id = expect.any(String)));
      expect(comparableCells(parse(files.readBytes('copy.ipynb')))).toEqual(
        expected
      );
    }
  });
}

test('large notebooks cost few tokens to read whole, and to fix', async ({
  lab,
  files
}) => {
  const large = NOTEBOOKS.filter(
    ([, bytes]) => parse(bytes).cells?.length >= LARGE_CELL_COUNT
  );
  test.skip(large.length === 0, 'The folder has no large notebook.');
  const total = { read: 0, raw: 0 };
  for (const [name, bytes] of large) {
    const notebookPath = files.write(name, bytes);
    const json = parse(bytes);
    const withoutImages = JSON.parse(JSON.stringify(json), (key, value) =>
      key.startsWith('image/') ? undefined : value
    );
    const read = tokensOf(await readPages(lab, notebookPath));
    const raw = tokensOf(withoutImages, 1);
    total.read += read;
    total.raw += raw;

    const line = lastUniqueLine(json);
    const search = { notebookPath, search: line.trim() };
    const found = await lab.ok('read_notebook', search);
    const edit = {
      notebookPath,
      cellId: found.cells[0].id,
      find: line,
      replace: `${line} # fixed`
    };
    const fix = tokensOf([
      search,
      found,
      edit,
      await lab.ok('edit_cell', edit)
    ]);
    expect(sourcesOf(files.readNotebook(name)).join('\n')).toContain(
      edit.replace
    );
    expect(fix).toBeLessThanOrEqual(1500);
    const sources = tokensOf(storedSources(json));
    console.log(
      `${name}: JSON ${raw}, read ${read} (sources ${sources}), fix ${fix}`
    );
  }
  expect(total.read / total.raw).toBeLessThanOrEqual(0.6);
});
