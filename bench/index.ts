import { cpus, loadavg, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureChromium, NO_CHROMIUM } from '../scripts/lib/chromium';
import { buildExtension } from '../scripts/lib/extension';
import { installPython } from '../scripts/lib/python';
import { fail } from '../scripts/lib/run';
import { withCleanup } from './lib/cleanup';
import { whole } from './lib/report';
import { peers } from './peers/compare';
import { connector } from './sections/connector';
import { keeper } from './sections/keeper';
import { overhead } from './sections/overhead';
import { scaling } from './sections/scaling';
import { startup } from './sections/startup';
import { tools } from './sections/tools';
import { ways } from './sections/ways';

const SECTIONS = {
  tools,
  overhead,
  scaling,
  startup,
  ways,
  connector,
  keeper,
  peers
};
type Section = keyof typeof SECTIONS;

const USAGE = `npm run bench -- [sections] [options]

Sections (all but --peers if none is named):
  --tools      each tool on a small and a large notebook, open and closed
  --overhead   run_cell beside the kernel's own round trip
  --scaling    1,000 to 10,000 cells, and 10 to 100 MB
  --startup    start-up time, script loaded at start, work while idle
  --ways       each tool through each frontend, bridge and the connector
  --connector  the connector's start, and its calls beside a bridge's
  --keeper     the keeper's start, and its memory over 5,000 calls
  --peers      eight jobs beside three other products

Options:
  --rounds N          measured runs of each thing (5)
  --seed TEXT         gives other generated notebooks
  --only REGEXP       only the jobs, ways or inputs whose names match
  --notebooks FOLDER  with --peers: also copies of these notebooks, never run`;

async function main(): Promise<void> {
  const names = Object.keys(SECTIONS) as Section[];
  const { values } = parseArgs({
    options: {
      ...Object.fromEntries(names.map(name => [name, { type: 'boolean' }])),
      help: { type: 'boolean' },
      notebooks: { type: 'string' },
      only: { type: 'string', default: '' },
      rounds: { type: 'string', default: '5' },
      seed: { type: 'string', default: '1' }
    }
  });
  if (values.help) {
    return console.log(USAGE);
  }
  if (!/^[1-9]\d*$/.test(values.rounds)) {
    fail('--rounds takes a whole number above 0.');
  }
  const options = {
    rounds: Number(values.rounds),
    seed: values.seed,
    only: new RegExp(values.only),
    // npm runs a script in the checkout, wherever it was called.
    notebooks:
      values.notebooks && resolve(process.env.INIT_CWD ?? '', values.notebooks)
  };
  installPython(['lab', 'test']);
  buildExtension();
  if (!ensureChromium()) {
    fail(NO_CHROMIUM);
  }
  console.log(
    `${cpus().length} cores of ${cpus()[0].model}, ${whole(totalmem() / 2 ** 30)} GiB, load ${loadavg()[0]}. ` +
      `Medians of ${options.rounds} runs, seed ${options.seed}. A figure in bold misses its target.`
  );
  const chosen = names.filter(name => name in values);
  const usual = names.filter(name => name !== 'peers');
  for (const name of chosen.length ? chosen : usual) {
    await withCleanup(cleanup => SECTIONS[name](options, cleanup));
  }
}

main().catch((error: Error) => fail(error.stack ?? error.message));
