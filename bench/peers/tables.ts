import { printTable, ratio, whole } from '../lib/report';
import { geometricMean } from '../lib/statistics';
import type { Product } from './contestants';
import type { Job } from './jobs';
import { BY_KERNEL } from './tasks';
import type { TrialCost } from './trial';

interface RouteResult {
  product: string;
  route: string;
  cost?: TrialCost;
  failure?: string;
}

export interface JobResult {
  job: Job;
  routes: RouteResult[];
}

const HALF = 0.5;
/** How far behind the best peer one job may be. */
const MARGIN = 1.1;

export function printComparison(
  title: string,
  products: Product[],
  results: JobResult[]
): void {
  printTable(`${title}: calls / tokens / ms`, [
    ['Job', ...products.map(({ name }) => name)],
    ...results.map(result => [
      result.job.title,
      ...products.map(product => describe(result, product))
    ])
  ]);
  const pairs = products
    .filter(({ requirement }) => requirement)
    .map(peer => ({
      peer,
      ours: products.find(
        each => !each.requirement && each.protocol === peer.protocol
      )!
    }));
  printTable(`${title}: ours as a share of each peer's`, [
    ['Peer', 'Routes', 'Jobs', 'Calls', 'Tokens', 'Time', 'Tokens with copies'],
    ...[true, false].flatMap(kernelCode =>
      pairs.map(({ ours, peer }) => [
        peer.name,
        kernelCode ? 'any' : 'no kernel code',
        ...shares(results, ours, peer, kernelCode)
      ])
    )
  ]);
  console.log();
  for (const result of results) {
    for (const { ours, peer } of pairs) {
      printLosses(result, ours, peer);
    }
  }
}

export function scoreOf({ calls, tokens, ms }: TrialCost, job: Job): number {
  return calls * tokens * (job.untimed ? 1 : ms);
}

/** The route with the lowest score. */
function best(
  { job, routes }: JobResult,
  { name }: Product,
  kernelCode = true
): RouteResult | undefined {
  const score = ({ cost }: RouteResult): number =>
    cost ? scoreOf(cost, job) : Number.MAX_VALUE;
  return routes
    .filter(each => each.product === name)
    .filter(each => kernelCode || each.route !== BY_KERNEL)
    .sort((a, b) => score(a) - score(b))
    .at(0);
}

function describe(result: JobResult, product: Product): string {
  const { cost, route, failure } = best(result, product)!;
  if (!cost) {
    return `failed: ${failure}`;
  }
  const figures = [
    cost.calls,
    cost.tokens,
    ...(result.job.untimed ? [] : [cost.ms])
  ];
  return figures.map(whole).join(' / ') + (route === BY_KERNEL ? ' †' : '');
}

function shares(
  results: JobResult[],
  ours: Product,
  peer: Product,
  kernelCode: boolean
): string[] {
  const rows = results.flatMap(result => {
    const [own, theirs] = [ours, peer].map(
      product => best(result, product, kernelCode)?.cost
    );
    return own && theirs ? { own, theirs, timed: !result.job.untimed } : [];
  });
  const mean = (part: (cost: TrialCost) => number, of = rows): number =>
    geometricMean(of.map(({ own, theirs }) => part(own) / part(theirs)));
  const timed = rows.filter(row => row.timed);
  const target = peer.share ?? HALF;
  return [
    String(rows.length),
    ratio(
      mean(cost => cost.calls),
      target
    ),
    ratio(
      mean(cost => cost.tokens),
      target
    ),
    ratio(
      mean(cost => cost.ms, timed),
      HALF
    ),
    ratio(
      mean(cost => cost.tokens + cost.copiedTokens),
      target
    )
  ];
}

function printLosses(result: JobResult, ours: Product, peer: Product): void {
  const [own, theirs] = [ours, peer].map(each => best(result, each)?.cost);
  for (const measure of ['tokens', 'ms'] as const) {
    const share = own && theirs ? own[measure] / theirs[measure] : 0;
    if (share > MARGIN && !(measure === 'ms' && result.job.untimed)) {
      console.log(
        `- ${result.job.title}: ${ratio(share)} times the ${measure} of ${peer.name}`
      );
    }
  }
}
