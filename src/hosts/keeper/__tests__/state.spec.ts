import { listingWithoutPage } from '../../../engine/tools/settingTools';
import type { FromKeeper, StoredSettings } from '../messages';
import { KeeperState } from '../state';

const stored = (raw: string, overrides: unknown = {}, overridesError = '') => ({
  raw,
  overrides,
  overridesError
});

function policyOf(settings: StoredSettings) {
  const state = new KeeperState(() => undefined, {});
  state.receive({ paused: false, settings });
  return state.policy;
}

test.each<[StoredSettings, RegExp]>([
  [stored('{"execution": '), /not valid JSON/],
  [stored('[]'), /must be object/],
  [stored('{"execution": "all"}'), /user settings: execution/],
  [stored('{}', { execution: 1 }), /overrides.json: execution/],
  [stored('{}', 'none'), /overrides.json.*not an object/],
  [stored('{}', {}, 'line 3'), /overrides.json.*line 3/],
  [{ error: 'Permission denied' }, /Permission denied/]
])('%j closes the tools', (settings, cause) => {
  expect(policyOf(settings)).toMatchObject({
    execution: 'none',
    fault: expect.stringMatching(cause)
  });
});

test("the user's file may have comments, and is held to the overrides", () => {
  const policy = policyOf(
    stored('// Mine\n{execution: "any", reviewEdits: true}', {
      execution: 'cells',
      tools: null
    })
  );
  expect(policy).toMatchObject({ execution: 'cells', reviewEdits: true });
  expect(policy.fault).toBeUndefined();
});

test('it has settled only once the server has answered that very question', async () => {
  const sent: FromKeeper[] = [];
  const state = new KeeperState(message => sent.push(message), {});
  const paused = state.settled().then(() => state.paused);
  state.receive({ paused: false, settings: stored('{}') });
  await Promise.resolve();
  expect(sent).toEqual([{ type: 'askControls', id: 1 }]);
  state.receive({ paused: true, settings: stored('{}') }, 1);
  expect(await paused).toBe(true);
});

test('with no page, the list has the own commands that the settings name', () => {
  const listed = (user: object) =>
    listingWithoutPage(policyOf(stored(JSON.stringify(user))));
  expect(listed({})).toHaveLength(21);
  expect(listed({ tools: [{ command: '*' }] })).toHaveLength(27);
  const tools = listed({
    disabledTools: ['run_*'],
    tools: [
      { command: 'terminal:create-new' },
      {
        command: 'jupyter-webmcp:read-file',
        name: 'a',
        args: { filePath: 'a' }
      }
    ]
  });
  expect(tools).toHaveLength(20);
  expect(tools.at(-1)?.name).toBe('a');
  expect(tools.at(-1)?.inputSchema.properties).not.toHaveProperty('filePath');
});
