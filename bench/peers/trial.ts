import { expect } from '@playwright/test';
import assert from 'node:assert/strict';
import { CACHE } from '../../scripts/lib/project';
import { Files, NotebookPage } from '../../ui-tests/support/plain';
import { Meter, MOST_TOKENS_A_RESULT, type Cost } from '../lib/client';
import { LOAD_TRIPS } from '../lib/generate';
import { closeDocuments, quiet, runPython, shutDown } from '../lib/user';
import type { Contestant } from './contestants';
import type { Job } from './jobs';
import type { Route } from './tasks';

export interface TrialCost extends Cost {
  /** The tokens of the second copies that came with its results. */
  copiedTokens: number;
}

/** Time for a shared document to save itself. */
const AUTOSAVE_MS = 4000;
const transcripts = new Files(CACHE, 'peers/transcripts');

let files = 100;

/** Does a job once, and throws unless its outcome is right. */
export async function trial(
  contestant: Contestant,
  job: Job,
  routeName: string
): Promise<TrialCost> {
  const { app, client, jupyter, name, playbook } = contestant;
  const route = playbook[job.kind][routeName] as Route<object>;
  const agent = new Meter(client);
  try {
    const path = await prepare(contestant, job);
    await quiet(app);
    await route(agent, { ...job.task, path });
    const largest = agent.largestResult();
    assert(largest <= MOST_TOKENS_A_RESULT, `A result has ${largest} tokens.`);

    // Only the first job is to save, so for the others the user does.
    const check = async (): Promise<void> => {
      if (job.notebook) {
        await new NotebookPage(app, path).save();
      }
      await job.check({
        seen: agent.seen(),
        cells: jupyter.files.readNotebook(path).cells,
        evaluate: expression => runPython(app, path, `print(${expression})`)
      });
    };
    await expect(check).toPass({ timeout: AUTOSAVE_MS, intervals: [250] });
    return { ...agent.cost(), copiedTokens: agent.copiedTokens() };
  } finally {
    transcripts.write(
      `${job.title}/${name}, ${routeName}.txt`,
      agent.transcript()
    );
  }
}

/** Puts the page and the kernel in the job's start state, and gives the job's path. */
async function prepare(
  contestant: Contestant,
  { notebook }: Job
): Promise<string> {
  const { app, jupyter } = contestant;
  if (contestant.shown?.notebook !== notebook || !notebook) {
    await closeDocuments(app);
    await shutDown(app);
    const path = `trips${++files}.ipynb`;
    if (!notebook) {
      contestant.shown = undefined;
      return path;
    }
    jupyter.files.write(path, JSON.stringify(notebook, null, 1));
    await app.open(path);
    contestant.shown = { path, notebook };
  }
  const { path } = contestant.shown!;
  await new NotebookPage(app, path).evaluate(restore);
  await runPython(app, path, `%reset -f\n${LOAD_TRIPS}`);
  return path;
}

/** Runs in the page. Opening a large notebook again would take many times as long. */
async function restore(panel: any): Promise<void> {
  const { sharedModel } = panel.model;
  const first: Map<string, any> = (panel.firstCells ??= new Map(
    sharedModel.cells.map((cell: any) => [cell.id, cell.toJSON()])
  ));
  for (const [index, cell] of [...sharedModel.cells.entries()].reverse()) {
    const json = first.get(cell.id);
    if (!json) {
      sharedModel.deleteCell(index);
    } else if (JSON.stringify(cell.toJSON()) !== JSON.stringify(json)) {
      cell.setSource(json.source);
      cell.setMetadata(json.metadata);
      cell.setOutputs?.(json.outputs);
      cell.execution_count = json.execution_count;
    }
  }
  panel.content.activeCellIndex = 0;
  panel.content.outerNode.scrollTop = 0;
  await panel.context.save();
}
