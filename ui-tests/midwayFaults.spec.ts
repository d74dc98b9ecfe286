import type { Request } from '@playwright/test';
import { expect, openNotebook, sourcesOf, waitForFile } from './support';
import { test } from './support/connectorFixtures';
import { duringAll, expireLogin, failure, isWrite } from './support/faults';

// These hold or fail the engine's requests, which a browser sees only where a page runs it.
test.use({ keeper: false });

// A page that is slow to go can still report its failed requests.
const RELOADED = failure(
  'SERVER_ERROR',
  /reloaded.*may have taken effect|may have been stored/
);
const SIGNED_OUT = failure('SERVER_ERROR', /login has expired/);
const DONE = { success: true };

/** What a read, an edit and a save give, and what the run gives. */
const FAULTS = {
  'the login expires': [SIGNED_OUT, DONE],
  'the page reloads': [RELOADED, RELOADED]
};

// Through the connector, as only its calls outlast a page.
for (const [fault, [ofOthers, ofRun]] of Object.entries(FAULTS)) {
  test(`${fault} in the middle of a read, an edit, a save and a run`, async ({
    jupyter,
    lab,
    files,
    startHttpAgent
  }) => {
    const agent = await startHttpAgent(jupyter.url, jupyter.token);
    const [unread, closed] = ['unread', 'closed'].map(name =>
      files.writeNotebook(`${name}.ipynb`, ['first'])
    );
    const open = files.writeNotebook('open.ipynb', [
      `open("began", "w")\n${waitForFile('go')}`,
      '6 * 7'
    ]);
    await openNotebook(lab, open, { kernel: true });
    await agent.ok('add_cell', { notebookPath: closed, content: 'saved' });
    await agent.ok('add_cell', { notebookPath: open, content: 'saved' });
    await agent.ok('save_notebook', { notebookPath: open });
    const run = agent.call('run_cell', { notebookPath: open, cellId: 'c0' });
    await expect.poll(() => files.exists('began')).toBe(true);

    let signIn = async () => {};
    const strike = {
      'the login expires': async () => (signIn = await expireLogin(lab.page)),
      'the page reloads': () => lab.reload()
    }[fault]!;
    const isWriteOf = (path: string) => (request: Request) =>
      isWrite(request) && request.url().includes(path);
    const { struck } = await duringAll(
      lab.page,
      [
        request => /unread.*content=1/.test(request.url()),
        isWriteOf(closed),
        isWriteOf(open)
      ],
      strike
    );
    const calls = [
      ['read_notebook', { notebookPath: unread }],
      ['add_cell', { notebookPath: closed, content: 'in doubt' }],
      ['save_notebook', { notebookPath: open }]
    ] as const;
    const results = await Promise.all(
      calls.map(([tool, args]) => agent.call(tool, args))
    );
    expect(results).toMatchObject([ofOthers, ofOthers, ofOthers]);
    await struck;
    files.write('go', '');
    expect(await run).toMatchObject(ofRun);
    await signIn();

    const edited = sourcesOf(files.readNotebook('closed.ipynb'));
    expect(edited).toEqual(['first', 'saved']);
    expect(sourcesOf(files.readNotebook('open.ipynb'))).toContain('saved');
    for (const [tool, args] of calls) {
      await agent.ok(tool, args);
    }
    expect(
      await agent.ok('run_cell', { notebookPath: open, cellId: 'c1' })
    ).toMatchObject({ cells: [{ output: '42' }] });
  });
}
