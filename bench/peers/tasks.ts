import type { Meter } from '../lib/client';
import type { Cell } from '../lib/generate';

/** All that an agent is told for each job: never an id, an index or a hash. */
export interface Tasks {
  create: { path: string; cells: Cell[] };
  reassign: { path: string; name: string; value: string; run: boolean };
  debug: { path: string; marker: string; fixes: [string, string][] };
  rerun: { path: string };
  read: { path: string; outputs: boolean };
  rename: { path: string; from: string; to: string };
  follow: { path: string };
  inspect: { path: string; code: string };
}

export type Route<Task> = (agent: Meter, task: Task) => Promise<unknown>;

/** A product's ways of doing each job, by name. The best one counts. */
export type Playbook = {
  [Job in keyof Tasks]: Record<string, Route<Tasks[Job]>>;
};

/** The route that parses the stored file with Python, and so misses unsaved edits. */
export const BY_KERNEL = 'kernel code';

/** The line of `source` that assigns `name`. */
export function assignmentIn(source: string, name: string): string | undefined {
  return source.split('\n').find(line => line.startsWith(`${name} = `));
}

export function reassigned(
  source: string,
  { name, value }: { name: string; value: string }
): string {
  const line = assignmentIn(source, name);
  return source
    .split('\n')
    .map(each => (each === line ? `${name} = ${value}` : each))
    .join('\n');
}

function storedCells(path: string): string {
  return `json.load(open(${JSON.stringify(path)}))["cells"]`;
}

/** Python that prints `[index, id, source]` of each cell that holds `text`. */
export function searchCode(path: string, text: string): string {
  return `import json
print(json.dumps([[i,c.get("id"),s] for i,c in enumerate(${storedCells(path)}) if "${text}" in (s:="".join(c["source"]))]))`;
}

export function parseSearch(
  printed: string
): { index: number; id: string | null; source: string }[] {
  return JSON.parse(printed).map(([index, id, source]: any[]) => ({
    index,
    id,
    source
  }));
}

/** Prints a stored notebook as plain text, in as few pieces as `pageLength` allows. */
export async function printStored(
  run: (code: string) => Promise<string>,
  { path, outputs }: Tasks['read'],
  pageLength: number
): Promise<void> {
  const output =
    '+"".join("\\n"+"".join(o["text"]) for o in c.get("outputs",[]))';
  let code = `import json
t=["".join(c["source"])${outputs ? output : ''} for c in ${storedCells(path)}]
def page():
 n=0
 while t and (not n or n+len(t[0])<${pageLength}): n+=len(t[0])+5; print(t.pop(0),"--",sep="\\n")
 print(len(t),"left")
page()`;
  while (/\b[1-9]\d* left\s*$/.test(await run(code))) {
    code = 'page()';
  }
}
