import { CellIds } from '../cellIds';

const sources = (...texts: string[]) => texts.map(source => ({ source }));
const withIds = (...ids: string[]) =>
  ids.map(nativeId => ({ nativeId, source: '' }));

test('two tabs give a file with no ids the same unique ones', () => {
  const [here, there] = [new CellIds(), new CellIds()].map(ids =>
    ids.adopt(sources('a', 'a', 'b'), 'v1', false)
  );
  expect(here).toEqual(there);
  expect(new Set(here).size).toBe(3);
});

test('after a rewrite, only a cell that can be told apart keeps its id', () => {
  const ids = new CellIds();
  const before = ids.adopt(sources('a', 'a', 'b', 'c'), 'v1', false);
  const after = ids.adopt(sources('b', 'a', 'changed'), 'v2', false);
  expect(after.map(id => before.indexOf(id))).toEqual([2, -1, -1]);
});

test('a duplicate id is replaced, by the same id on each load', () => {
  const ids = new CellIds();
  const first = ids.adopt(withIds('twin', 'twin'), 'v1', true);
  expect(first).toEqual(['twin', expect.not.stringMatching('twin')]);
  expect(ids.adopt(withIds('twin', 'twin'), 'v1', true)).toEqual(first);
});

test('a long id is shown as a prefix only while that is its alone', () => {
  const ids = new CellIds();
  const all = ['0a1b2c3d-0000-4000', 'analysis-step-1', 'analysis-step-10'];
  ids.adopt(withIds(...all), 'v1', true);
  expect(all.map(id => ids.shorten(id))).toEqual(['0a1b2c3d', all[1], all[2]]);
  expect(
    ['0a1b2c3d', '0a1b2c3', 'analysis'].map(id => ids.resolve(id))
  ).toEqual([all[0], undefined, undefined]);

  ids.adopt(withIds(all[2]), 'v2', true);
  expect(ids.resolve(all[1])).not.toBe(all[2]);
});
