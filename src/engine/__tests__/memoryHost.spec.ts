import { playLikeJupyter } from './support/likeJupyter';
import { World } from './support/world';

// ui-tests/memoryHost.spec.ts holds a real page, server and kernel to the same list.
test('the memory host gives the results that Jupyter does', async () => {
  const world = new World();
  world.writeNotebook('work/a.ipynb', []);
  await playLikeJupyter({
    folder: 'work',
    call: (tool, args) => world.agent.call(tool, args),
    open: async path => world.page.openNotebook(path),
    read: name => world.storage.read(`work/${name}`)!,
    openGate: name => world.openGate(name),
    prelude: 'pass',
    expectEqual: (actual, expected) => expect(actual).toEqual(expected)
  });
});
