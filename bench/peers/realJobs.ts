import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { notebookOf, withJoinedText } from '../../ui-tests/support/plain';
import type { Cell } from '../lib/generate';
import { assertSeen, assertSources, withReassignment, type Job } from './jobs';
import { assignmentIn } from './tasks';

const FEWEST_CELLS = 50;

/** Jobs 2 and 5 on copies of a folder's larger notebooks. None of their cells is run. */
export function realJobs(folder: string): Job[] {
  return readdirSync(folder)
    .filter(name => name.endsWith('.ipynb'))
    .flatMap(name => {
      const notebook = withJoinedText(
        JSON.parse(readFileSync(join(folder, name), 'utf8'))
      );
      const { cells = [], metadata } = notebook;
      if (cells.length < FEWEST_CELLS) {
        return [];
      }
      // Its own kernel may not be installed, and JupyterLab would ask for another.
      metadata.kernelspec = notebookOf([]).metadata.kernelspec;
      const label = `${name.replace('.ipynb', '')} (${cells.length} cells)`;
      return [...reassign(label, notebook), read(label, notebook)];
    });
}

/** Takes the name that is assigned once, and nearest to the middle. */
function reassign(label: string, notebook: any): Job<'reassign'>[] {
  const cells: Cell[] = notebook.cells;
  const offCentre = (index: number): number =>
    Math.abs(index - cells.length / 2);
  const name = [...cells.keys()]
    .sort((a, b) => offCentre(a) - offCentre(b))
    .flatMap(index => cells[index].source.match(/^\w{4,}(?= = )/gm) ?? [])
    .find(
      name =>
        cells.filter(({ source }) => assignmentIn(source, name)).length === 1
    );
  if (!name) {
    return [];
  }
  const task = { name, value: 'None', run: false };
  return [
    {
      title: `Find and change a line in ${label}`,
      kind: 'reassign',
      task,
      notebook,
      check: outcome =>
        assertSources(outcome.cells, withReassignment(cells, task))
    }
  ];
}

function read(label: string, notebook: any): Job<'read'> {
  const sources = notebook.cells.map((cell: Cell) => cell.source);
  return {
    title: `Read the sources of ${label}`,
    kind: 'read',
    task: { outputs: false },
    notebook,
    check: ({ seen }) => assertSeen(seen, sources)
  };
}
