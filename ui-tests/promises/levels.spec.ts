import { expect, openNotebook, test, type App } from '../support';

const SECRET = 'SECRET_7431';

for (const [kind, nbformat_minor] of [
  ['with cell ids', 5],
  ['with no cell ids', 4]
] as const) {
  test(`a cell hidden in one tab stays hidden in an older copy, ${kind}`, async ({
    jupyter,
    lab,
    files,
    openApp
  }) => {
    const notebookPath = files.writeNotebook(
      'a.ipynb',
      [`key = "${SECRET}"`, 'shown'],
      { nbformat_minor }
    );
    const older = await openNotebook(lab, notebookPath);
    const hider = await openApp(jupyter.pageUrl('lab/workspaces/hider?reset'));
    await openNotebook(hider, notebookPath);
    await hider.command('jupyter-webmcp-owner:set-access', {
      scope: 'cell',
      level: 'none'
    });
    expect(files.readNotebook('a.ipynb').cells[0].metadata).toMatchObject({
      jupyter_webmcp: { access: 'none' }
    });
    const expectHidden = async (agent: App, when: string) => {
      const read = await agent.ok('read_notebook', { notebookPath });
      expect.soft(JSON.stringify(read), when).not.toContain(SECRET);
      expect.soft(read.hiddenCellCount, when).toBe(1);
      expect(JSON.stringify(read), when).toContain('shown');
      const search = { path: files.folder, search: SECRET };
      expect
        .soft((await agent.ok('list_directory', search)).entries, when)
        .toEqual([]);
    };

    await older.edit(1, ' ');
    await expectHidden(hider, 'asked in the tab that hid it');
    await expectHidden(lab, 'asked in the older tab');

    await hider.page.close();
    await expectHidden(lab, 'once the tab that hid it has closed');

    await older.edit(0, ' ');
    await expectHidden(lab, 'after typing in the hidden cell');
  });
}
