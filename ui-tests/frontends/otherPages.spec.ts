import { expect } from '../support';
import { unclassifiedCommands } from './commandReview';
import { test } from './fixtures';

// flows.spec.ts covers the main pages.

test("Notebook's other pages have no command that nobody has classified", async ({
  jupyter,
  files,
  openApp
}) => {
  const { name } = await jupyter.api('POST', 'api/terminals');
  const pages = [
    `edit/${files.write('a.md', '')}`,
    `consoles/${files.path('console')}`,
    `terminals/${name}`
  ];
  for (const path of pages) {
    const app = await openApp(jupyter.pageUrl(path));
    expect(await unclassifiedCommands(app), path).toEqual([]);
  }
  // The server is shared.
  await jupyter.api('DELETE', `api/terminals/${name}`);
  for (const { id } of await jupyter.api('GET', 'api/sessions')) {
    await jupyter.api('DELETE', `api/sessions/${id}`);
  }
});

test("JupyterLite's other pages have no command that nobody has classified", async ({
  lite,
  openApp
}) => {
  for (const path of [
    'edit/index.html?path=welcome.ipynb',
    'consoles/index.html?path=console'
  ]) {
    const app = await openApp(lite.pageUrl(path));
    expect(await unclassifiedCommands(app), path).toEqual([]);
  }
});
