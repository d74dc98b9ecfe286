import { UUID } from '@lumino/coreutils';

import { idle } from '../support/world';
import { RandomAgent } from './agents';
import { NOTEBOOKS } from './copies';
import { Dice } from './dice';
import { Model } from './model';
import { outsider, writeFirstFiles } from './outsider';
import { Owner } from './owner';
import { Stage } from './stage';
import { typist } from './typist';

export const OPERATIONS_PER_WORLD = 100;
const AGENTS = ['Ann', 'Bob', 'Cy'];
/** Each round collects the pending calls, and accepts the proposals that have come. */
const LAST_ROUNDS = 10;

/** Plays one world, until it ends or a promise is broken. */
export async function simulate(seed: number): Promise<Stage> {
  const restore = seedGlobals(seed);
  const stage = new Stage(new Dice(seed));
  const { dice } = stage;
  const model = new Model(stage);
  writeFirstFiles(stage);
  const told = new Map();
  const agents = AGENTS.map(name => new RandomAgent(name, stage, model, told));
  const owner = new Owner(stage, model);
  const calls = agents.flatMap(agent => weighted(agent.operations, 1));
  const others = [typist(stage, model), outsider(stage), owner.operations];
  const all = calls.concat(
    others.flatMap(each => weighted(each, agents.length))
  );
  // Worlds differ in their habits and their pace, which finds more than one blend would.
  all.forEach(each => (each.weight *= dice.pick([0.3, 1, 1, 3])));
  const pauses = dice.pick([
    [5, 20],
    [10, 10, 40, 150],
    [10, 40, 150, 1500]
  ]);
  stage.operations = all.map(({ name }) => name);
  let choices = all;

  for (let done = 0; done < OPERATIONS_PER_WORLD && !stage.faults.length;) {
    const operation = dice.pickByWeight(choices);
    const { name, act } = operation;
    const detail = act();
    if (detail) {
      done++;
      stage.count(name);
      stage.note(`* ${name}: ${detail}`);
      // Only calls can come in the same instant.
      choices = calls.includes(operation) && dice.chance(0.2) ? calls : all;
      if (choices === all) {
        await elapse(1 + dice.below(dice.pick(pauses)));
      }
    }
  }

  stage.note('* all is let go');
  for (let round = 0; round < LAST_ROUNDS; round++) {
    owner.release();
    await elapse(5000);
    if (!stage.openCalls.length) {
      break;
    }
    for (const call of stage.openCalls.filter(each => each.pendingId)) {
      agents[AGENTS.indexOf(call.agent)].collect(call, 1);
    }
  }
  model.finish();
  for (const path of NOTEBOOKS) {
    const ids = stage.world.activity.undoable(path).map(({ id }) => id);
    void owner.undo(path, ids, true);
  }
  await elapse(5000);
  stage.check(!model.text.undoing.length, 'no undo hangs', '');
  restore();
  return stage;
}

function weighted(operations: Owner['operations'], share: number) {
  return Object.entries(operations).map(([name, [weight, act]]) => ({
    name,
    weight: weight * share,
    act
  }));
}

/** Lets time pass, with all that can happen after one timer done before the next. */
async function elapse(milliseconds: number): Promise<void> {
  let isOver = false;
  setTimeout(() => (isOver = true), milliseconds);
  for (await idle(); !isOver; await idle()) {
    jest.advanceTimersToNextTimer();
  }
}

/** A spy would record each of the many calls. */
function seedGlobals(seed: number): () => void {
  const [{ random }, { uuid4 }] = [Math, UUID];
  const dice = new Dice(~seed);
  const hex = (): string =>
    (2 ** 32 + dice.below(2 ** 32)).toString(16).slice(1);
  Math.random = () => dice.next();
  Object.assign(UUID, { uuid4: () => `${hex()}-0000-4000-8000-0000${hex()}` });
  jest.clearAllTimers();
  jest.setSystemTime(0);
  return () => {
    Math.random = random;
    Object.assign(UUID, { uuid4 });
  };
}
