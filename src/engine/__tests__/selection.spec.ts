import { World } from './support/world';

const HIDDEN = { jupyter_webmcp: { access: 'none' } };

/** A tab that shows one notebook, in whose first cell the user has selected text. */
function tabOn(world: World, path: string, idleMs?: number, metadata = {}) {
  world.writeNotebook(path, [{ source: `in ${path}`, metadata }]);
  const tab = world.openWindow();
  tab.openNotebook(path);
  const editor = { cursor: { line: 1, column: 1 }, selection: `in ${path}` };
  tab.focus = { path, isNotebook: true, cellId: 'c0', editor };
  tab.idleMs = idleMs;
  return tab;
}

async function editorOf(world: World, agent = world.agent) {
  return (await agent.ok('get_context')).currentEditor;
}

test('the selection is that of the document tab which the user touched last', async () => {
  const world = new World();
  world.page.idleMs = 0;
  const [a, b] = [tabOn(world, 'a.ipynb', 900), tabOn(world, 'b.ipynb', 100)];
  tabOn(world, 'untouched.ipynb');
  for (const window of [world.page, a, b, null]) {
    expect(await editorOf(world, world.newAgent(window))).toMatchObject({
      path: 'b.ipynb',
      cellId: 'c0',
      selection: 'in b.ipynb'
    });
  }
  b.isFrozen = true;
  expect(await editorOf(world)).toMatchObject({ selection: 'in a.ipynb' });
});

test("of tabs that nobody has touched, it is the agent's own", async () => {
  const world = new World();
  tabOn(world, 'a.ipynb');
  const agent = world.newAgent(tabOn(world, 'b.ipynb'));
  expect(await editorOf(world, agent)).toMatchObject({ path: 'b.ipynb' });
});

test("a selection in another tab's hidden cell is left out", async () => {
  const world = new World();
  tabOn(world, 'a.ipynb', 0, HIDDEN);
  expect(await editorOf(world)).toEqual({ path: 'a.ipynb' });
});
