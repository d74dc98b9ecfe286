import assert from 'node:assert/strict';
import { stripVTControlCharacters } from 'node:util';
import { launchBrowser } from '../../ui-tests/support/plain';
import type { Cleanup } from '../lib/cleanup';
import { Generator } from '../lib/generate';
import type { Options } from '../lib/options';
import { progress } from '../lib/report';
import { inTurn, median } from '../lib/statistics';
import { PRODUCTS, start, type Contestant } from './contestants';
import { generatedJobs, type Job } from './jobs';
import { realJobs } from './realJobs';
import { printComparison, scoreOf, type JobResult } from './tables';
import { BY_KERNEL } from './tasks';
import { trial, type TrialCost } from './trial';

interface Entry {
  contestant: Contestant;
  route: string;
  costs: TrialCost[];
  failure?: string;
}

const FAR_WORSE = 4;

/** The same jobs, done by this extension and by each peer. */
export async function peers(options: Options, cleanup: Cleanup): Promise<void> {
  const { notebooks, only, rounds, seed } = options;
  const browser = await launchBrowser();
  cleanup(() => browser.close());
  const contestants: Contestant[] = [];
  for (const product of PRODUCTS) {
    await start(product, browser, cleanup).then(
      contestant => contestants.push(contestant),
      error => console.log(`${product.name} will not run: ${causeOf(error)}`)
    );
  }
  const sets = {
    'Generated notebooks': generatedJobs(new Generator(seed)),
    'Real notebooks': notebooks ? realJobs(notebooks) : []
  };
  for (const [title, jobs] of Object.entries(sets)) {
    const results = [];
    for (const job of jobs.filter(job => only.test(job.title))) {
      progress(job.title);
      results.push(await measure(job, contestants, rounds));
      assert(browser.isConnected(), 'The browser has closed.');
    }
    if (results.length) {
      printComparison(title, contestants, results);
    }
  }
}

async function measure(
  job: Job,
  contestants: Contestant[],
  rounds: number
): Promise<JobResult> {
  const entries = contestants.flatMap(contestant =>
    Object.keys(contestant.playbook[job.kind]).map((route): Entry => ({
      contestant,
      route,
      costs: []
    }))
  );
  const attempt = async (turns: Entry[]): Promise<void> => {
    for (const entry of turns.filter(({ failure }) => !failure)) {
      await trial(entry.contestant, job, entry.route).then(
        cost => entry.costs.push(cost),
        error => (entry.failure = causeOf(error))
      );
    }
  };
  const entriesOf = (contestant: Contestant): Entry[] =>
    entries.filter(entry => entry.contestant === contestant);
  if (job.untimed) {
    await Promise.all(contestants.map(each => attempt(entriesOf(each))));
  } else {
    await attempt(entries);
    const timed = contestants.flatMap(each => promising(entriesOf(each), job));
    timed.forEach(entry => (entry.costs = []));
    for (let round = 0; round < rounds; round++) {
      await attempt(inTurn(timed, round));
    }
  }
  const routes = entries.map(({ contestant, route, costs, failure }) => ({
    product: contestant.name,
    route,
    failure,
    cost: failure ? undefined : medianCost(costs)
  }));
  for (const { product, route, failure, cost } of routes) {
    progress(`  ${product}, ${route}: ${failure ?? JSON.stringify(cost)}`);
  }
  return { job, routes };
}

/** Leaves out a route that the first run showed to be far worse than another. */
function promising(entries: Entry[], job: Job): Entry[] {
  const passed = entries.filter(({ failure }) => !failure);
  return passed.filter(({ costs: [cost], route }) =>
    passed
      .filter(rival => rival.route !== BY_KERNEL || route === BY_KERNEL)
      .every(
        rival => scoreOf(cost, job) < FAR_WORSE * scoreOf(rival.costs[0], job)
      )
  );
}

function medianCost(costs: TrialCost[]): TrialCost {
  const of = (key: keyof TrialCost): number =>
    Math.round(median(costs.map(cost => cost[key])));
  return {
    calls: of('calls'),
    tokens: of('tokens'),
    ms: of('ms'),
    copiedTokens: of('copiedTokens')
  };
}

function causeOf(error: Error): string {
  return stripVTControlCharacters(error.message).split('\n')[0];
}
