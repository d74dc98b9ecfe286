import type { App } from '../../ui-tests/support/plain';
import { Meter, type Client, type Cost } from './client';
import type { Input } from './inputs';
import type { Lab } from './lab';
import { median } from './statistics';
import type { Scene, ToolCase } from './toolCases';
import { closeDocuments, quiet, shutDown } from './user';

/** A way in, from an agent's client to the page that holds the documents. */
export interface Way {
  /** A page that stays open. */
  app: App;
  client: Client;
  /** Stores a notebook, or a text file, in a folder that may be new. */
  write(path: string, content: string | object): unknown;
  /** Shows a notebook, if that takes another tab, and says where to call then. */
  openInTab?(path: string): Promise<{ app: App; client: Client }>;
}

/** For each label, its median cost or the code that it failed with. */
export type Costs = Map<string, Cost | string>;

export interface Plan {
  cases: ToolCase[];
  input: Input;
  open: boolean;
  rounds: number;
}

let folders = 0;

export function wayInto({ app, jupyter }: Lab, client: Client): Way {
  const write: Way['write'] = (path, content) =>
    jupyter.files.write(
      path,
      typeof content === 'string' ? content : JSON.stringify(content, null, 1)
    );
  return { app, client, write };
}

/** Times each case on a new copy of the input, with its kernel running. */
export async function measureTools(way: Way, plan: Plan): Promise<Costs> {
  const { input, open, rounds } = plan;
  const folder = `work${++folders}`;
  const notebookPath = `${folder}/analysis.ipynb`;
  const filePath = `${folder}/module.py`;
  await way.write(notebookPath, input.notebook);
  await way.write(filePath, input.text);
  const { app, client } = open ? await show(way, notebookPath) : way;
  await new Meter(client).finish('run_code', { notebookPath, code: '1' });
  await quiet(app);

  const { cells } = input.notebook;
  const scene = {
    folder,
    notebookPath,
    filePath,
    cellId: cells[cells.length / 2].id.slice(0, 8),
    prepare: (tool: string, args: object) => new Meter(client).call(tool, args)
  };
  const costs: Costs = new Map();
  for (const each of plan.cases) {
    if (open || each.label !== 'open_document') {
      const runs = [];
      for (let round = 0; round <= (each.once ? 0 : rounds); round++) {
        runs.push(await measure(each, client, { ...scene, round }));
      }
      costs.set(each.label, summarise(each.once ? runs : runs.slice(1)));
    }
  }
  await (app === way.app ? closeDocuments(app) : app.page.close());
  await shutDown(way.app);
  return costs;
}

async function show(
  way: Way,
  path: string
): Promise<{ app: App; client: Client }> {
  return way.openInTab?.(path) ?? way.app.open(path).then(() => way);
}

async function measure(
  { label, args, optional }: ToolCase,
  client: Client,
  scene: Scene
): Promise<Cost | string> {
  const [tool] = label.split(',');
  const input = await args(scene);
  const agent = new Meter(client);
  const result = optional
    ? await agent.finish('execute_command', {
        command_id: `jupyter-webmcp:${tool.replace('_', '-')}`,
        args: input
      })
    : await agent.finish(tool, input);
  return result.success ? agent.cost() : String(result.code);
}

function summarise(runs: (Cost | string)[]): Cost | string {
  const of = (key: keyof Cost): number =>
    median(runs.map(run => (run as Cost)[key]));
  return (
    runs.find(run => typeof run === 'string') ?? {
      calls: of('calls'),
      tokens: of('tokens'),
      ms: of('ms')
    }
  );
}

/** A table cell for a cost, a failure, or a case that does not apply. */
export function cellFor(
  cost: Cost | string | undefined,
  format: (cost: Cost) => string
): string {
  return typeof cost === 'object' ? format(cost) : (cost ?? '–');
}
