import { assertCommandAllowed } from '../commands';
import { passes, resolvePolicy } from '../policy';

const TOOLS = ['run_code', 'create_file', 'create_notebook', 'open_document'];

function allows(id: string, disabledTools: string[] = [], args = {}): boolean {
  const policy = resolvePolicy(
    {
      tools: [],
      disabledTools,
      blockedCommands: [],
      allowedCommands: [],
      execution: 'any',
      reviewEdits: false,
      executionTimeout: 20,
      maxResultLength: 40_000
    },
    {}
  );
  const actions = TOOLS.map(name => ({ name }));
  return passes(() =>
    assertCommandAllowed({ policy, actions, restricted: false }, id, args)
  );
}

test.each([
  ['runmenu:run', 'run_code'],
  ['debugger:run-in-console', 'run_code'],
  ['router:terminal', 'run_code'],
  ['application:duplicate', 'create_file'],
  ['filebrowser:open-url', 'create_file'],
  ['running:kernel-new-notebook', 'create_notebook'],
  ['markdownviewer:open', 'open_document']
])('%s is refused where %s is', (id, tool) => {
  expect(allows(id)).toBe(true);
  expect(allows(id, [tool])).toBe(false);
});

test.each([
  'notebook:close-and-halt',
  'running:kernel-shut-down',
  'application:clear-browser-data',
  'apputils:open-plugin-manager',
  '@jupyter-widgets/jupyterlab-manager:saveWidgetState',
  'workspace-ui:save'
])('%s is always refused', id => expect(allows(id)).toBe(false));

test('a notification may not have buttons that run commands', () => {
  const actions = [{ label: 'Dismiss', commandId: 'notebook:trust' }];
  expect(allows('apputils:notify', [], { message: 'Done' })).toBe(true);
  expect(allows('apputils:notify', [], { options: { actions } })).toBe(false);
  expect(allows('apputils:update-notification', [], { actions })).toBe(false);
});

test("another extension's command runs", () => {
  expect(allows('other:command', TOOLS)).toBe(true);
});
