import { LIMITS } from '../core/limits';
import type { Place, Scene } from './support/underway';
import {
  answer,
  beforeStorage,
  cell,
  failure,
  HOLDERS,
  replacing,
  sceneWith
} from './support/underway';
import { idle, pass, PLACES } from './support/world';

const ACCEPT = { type: 'accept' } as const;
const EDIT = replacing('c0', '1', '9');

function underReview(place: Place): Scene {
  const scene = sceneWith(place, ['a = 1', 'b = 2']);
  scene.world.state.setSettings({ reviewEdits: true });
  return scene;
}

describe.each(HOLDERS)('under review, in a notebook that is %s', place => {
  test('a declined change leaves no trace, and its reason reaches the agent', async () => {
    const { world, agent, notebookPath, live } = underReview(place);
    const before = live();
    const { sourceHash } = (await agent.ok('read_cell', cell('c1'))).cell;
    const changes: [string, object, string?][] = [
      ['add_cell', { notebookPath, content: 'new' }, 'c1'],
      ['add_cell', { notebookPath, position: 'start' }],
      ['edit_cell', { ...cell('c1'), position: 'start' }, 'c1'],
      ['edit_cell', { ...cell('c1'), cellType: 'raw' }, 'c1'],
      ['delete_cell', { ...cell('c1'), sourceHash }, 'c1'],
      ['run_cell', EDIT, 'c0']
    ];
    for (const [tool, args, anchorId] of changes) {
      const pending = await agent.start(tool, args);
      expect(world.activity.proposals).toMatchObject([
        { kind: 'review', agent: 'Agent', anchorId }
      ]);
      await answer(world, { type: 'decline', reason: ' no ' });
      expect(await agent.settle(pending)).toMatchObject({
        code: 'DECLINED',
        reason: 'no'
      });
    }
    expect(live()).toEqual(before);
    const { activity, executed } = world;
    expect([
      activity.proposals,
      activity.notebook(notebookPath).changedBy,
      executed
    ]).toEqual([[], [], []]);
  });

  test('a cell is written and run only once that is accepted', async () => {
    const { world, agent, notebookPath, sources } = underReview(place);
    const pending = await agent.start('run_cell', {
      notebookPath,
      content: '6 * 7'
    });
    expect(world.activity.proposals).toMatchObject([{ runs: true }]);
    expect([sources().length, world.executed]).toEqual([2, []]);
    await answer(world, ACCEPT);
    expect(await agent.settle(pending)).toMatchObject({
      saved: true,
      cells: [{ output: '42' }]
    });
    expect(world.activity.proposals).toEqual([]);
  });

  test.each<[string, (scene: Scene) => unknown, string]>([
    [
      'its tool is disabled',
      ({ world }) => world.state.setSettings({ disabledTools: ['edit_cell'] }),
      'BLOCKED'
    ],
    [
      'execution becomes "none"',
      ({ world }) => world.state.setSettings({ execution: 'none' }),
      'BLOCKED'
    ],
    [
      'its cell becomes read-only',
      scene => scene.restrict('read', 0),
      'READ_ONLY'
    ],
    ['its cell is hidden', scene => scene.restrict('none', 0), 'NOT_FOUND'],
    ['its cell is deleted', scene => scene.remove(0), 'NOT_FOUND'],
    ['its cell is rewritten', scene => scene.rewrite(0, 'mine'), 'NOT_FOUND'],
    [
      'the notebook becomes read-only',
      scene => scene.restrict('read'),
      'READ_ONLY'
    ],
    ['the notebook is hidden', scene => scene.restrict('none'), 'NOT_FOUND']
  ])('accepting does nothing once %s', async (_, change, code) => {
    const scene = underReview(place);
    const { world, agent, sources } = scene;
    const pending = await agent.start('run_cell', EDIT);
    change(scene);
    await answer(world, ACCEPT);
    expect(await agent.settle(pending)).toMatchObject(failure(code));
    expect(sources()).not.toContain('a = 9');
    expect(world.executed).toEqual([]);
  });

  test('a proposal follows a rename', async () => {
    const { world, agent, window, notebookPath } = underReview(place);
    const pending = await agent.start('edit_cell', EDIT);
    window.rename(notebookPath, 'b.ipynb');
    await idle();
    expect(world.activity.proposals).toMatchObject([{ path: 'b.ipynb' }]);
    await answer(world, ACCEPT);
    await agent.settle(pending);
    expect(
      (await agent.ok('read_notebook', { notebookPath: 'b.ipynb' })).cells[0]
        .source
    ).toBe('a = 9');
    expect(world.activity.cell('b.ipynb', 'c0').mark).toBeDefined();
    expect(world.activity.undoable('b.ipynb')).toHaveLength(1);
  });

  test('accepting one proposal makes another to the same text stale', async () => {
    const { world, agent, sources } = underReview(place);
    const first = await agent.start('edit_cell', EDIT);
    const second = await agent.start('edit_cell', replacing('c0', '1', '8'));
    await answer(world, ACCEPT);
    await agent.settle(first);
    await idle();
    expect(world.activity.proposals).toMatchObject([{ stale: true }]);
    await answer(world, ACCEPT);
    expect(await agent.settle(second)).toMatchObject(failure('NOT_FOUND'));
    expect(sources()[0]).toBe('a = 9');
  });
});

describe('under review', () => {
  test('a call returns at once, and is declined after ten minutes', async () => {
    const { world, agent, sources } = underReview('closed');
    const start = Date.now();
    const pending = await agent.start('edit_cell', EDIT);
    expect(Date.now() - start).toBeLessThan(1000);
    const [{ id }] = world.activity.proposals;
    jest.advanceTimersByTime(10 * 60_000 - 1000);
    await idle();
    expect(world.activity.proposals).toHaveLength(1);
    await pass(1000);
    await world.engine.owner.answerProposal(id, ACCEPT);
    expect(await agent.settle(pending)).toMatchObject(
      failure('DECLINED', /10 minutes/)
    );
    expect([sources()[0], world.activity.proposals]).toEqual(['a = 1', []]);
  });

  test('a long reason is cut', async () => {
    const { world, agent } = underReview('closed');
    const pending = await agent.start('edit_cell', EDIT);
    await answer(world, { type: 'decline', reason: 'no '.repeat(1000) });
    const { reason } = await agent.settle(pending);
    expect(reason).toMatch(/^(no ){160}/);
    expect(reason.length).toBeLessThanOrEqual(LIMITS.reasonCharacters + 1);
  });

  test('only the first answer counts', async () => {
    const { world, agent, notebookPath, sources } = underReview('open');
    const pending = await agent.start('add_cell', {
      notebookPath,
      content: 'new'
    });
    await Promise.all(
      [ACCEPT, ACCEPT, { type: 'decline' } as const].map(each =>
        answer(world, each)
      )
    );
    expect(await agent.settle(pending)).toMatchObject({ success: true });
    expect(sources()).toEqual(['a = 1', 'b = 2', 'new']);
  });

  test('an accepted cell does not run during Pause', async () => {
    const { world, agent } = underReview('open');
    const pending = await agent.start('run_cell', EDIT);
    world.state.setPaused(true);
    await answer(world, ACCEPT);
    await pass(1000);
    expect(world.executed).toEqual([]);
    world.state.setPaused(false);
    await agent.settle(pending);
    expect(world.executed).toEqual(['a = 9']);
  });

  test('a new notebook exists only once it is accepted, and replaces no file', async () => {
    const { world, agent } = underReview('closed');
    const create = () =>
      agent.start('create_notebook', {
        name: 'new',
        cells: [{ content: '1' }]
      });
    const [declined, accepted, late] = [
      await create(),
      await create(),
      await create()
    ];
    await answer(world, { type: 'decline' });
    expect(await agent.settle(declined)).toMatchObject(failure('DECLINED'));
    expect(world.storage.stat('new.ipynb')).toBeUndefined();
    await answer(world, ACCEPT);
    expect(await agent.settle(accepted)).toMatchObject({ saved: true });
    await answer(world, ACCEPT);
    expect(await agent.settle(late)).toMatchObject(failure('ALREADY_EXISTS'));
  });

  test('asking for a new edit applies nothing, even if the old one fits again', async () => {
    const { world, agent, notebook, notebookPath } = underReview('open');
    const stored = world.storage.read(notebookPath);
    const pending = await agent.start('run_cell', { ...EDIT, save: true });
    notebook!.edit(0, 'mine');
    await idle();
    expect(world.activity.proposals).toMatchObject([{ stale: true }]);
    notebook!.close();
    await answer(world, { type: 'askAgain' });
    expect(await agent.settle(pending)).toMatchObject(
      failure('DECLINED', /new one/)
    );
    expect([world.storage.read(notebookPath), world.executed]).toEqual([
      stored,
      []
    ]);
  });

  test('a reload drops a proposal, and a late answer to it fits no later one', async () => {
    const { world, agent, sources } = underReview('open');
    await agent.start('edit_cell', EDIT);
    const [{ id }] = world.activity.proposals;
    await pass(10);
    world.restartEngine();
    expect(world.activity.proposals).toEqual([]);
    await agent.start('edit_cell', replacing('c1', '2', '8'));
    await world.engine.owner.answerProposal(id, ACCEPT);
    await pass(100);
    expect(sources()).toEqual(['a = 1', 'b = 2']);
  });
});

test('an edit that is under way when review is turned on waits', async () => {
  const { world, agent, sources } = sceneWith('closed', ['a = 1']);
  beforeStorage(
    world,
    () => true,
    () => world.state.setSettings({ reviewEdits: true })
  );
  await agent.start('edit_cell', EDIT);
  expect(sources()).toEqual(['a = 1']);
});

describe.each(PLACES.slice(1))(
  'while the user types in a notebook that is %s',
  place => {
    test('only an edit to their cell waits, and taking it keeps what they typed since', async () => {
      const { world, agent, notebook, sources } = sceneWith(place, [
        'a = 1\nb = ',
        'other'
      ]);
      notebook!.type(0, '2');
      await agent.ok('edit_cell', replacing('c1', 'other', 'edited'));
      const refused = await agent.start('edit_cell', EDIT);
      expect(world.activity.proposals).toMatchObject([
        { kind: 'typing', anchorId: 'c0' }
      ]);
      await answer(world, { type: 'decline' });
      expect(await agent.settle(refused)).toMatchObject(
        failure('DECLINED', /kept their own/)
      );

      const taken = await agent.start('edit_cell', EDIT);
      notebook!.type(0, '3');
      await idle();
      expect(world.activity.proposals[0].changes[0].after!.cell.source).toBe(
        'a = 9\nb = 23'
      );
      await answer(world, ACCEPT);
      await agent.settle(taken);
      expect(sources()).toEqual(['a = 9\nb = 23', 'edited']);
    });

    test.each(['accept', 'askAgain'] as const)(
      'a stale proposal gives their text on %s',
      async type => {
        const { world, agent, notebook, sources } = sceneWith(place, ['a = ']);
        notebook!.type(0, '1');
        const { sourceHash } = (await agent.ok('read_cell', cell('c0'))).cell;
        const pending = await agent.start('edit_cell', {
          ...cell('c0'),
          sourceHash,
          content: 'theirs'
        });
        for (const text of ['a = 12', 'a = 1', 'a = 13']) {
          notebook!.edit(0, text);
          await idle();
          expect(world.activity.proposals[0].stale).toBe(text !== 'a = 1');
        }
        await answer(world, { type });
        expect(await agent.settle(pending)).toMatchObject({
          code: 'STALE_CELL',
          source: 'a = 13'
        });
        expect(sources()).toEqual(['a = 13']);
      }
    );
  }
);
