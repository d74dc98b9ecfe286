import { readFileSync } from 'node:fs';

import { accessIn } from '../access';
import { assertMayWrite } from '../files';
import { resolvePolicy } from '../policy';
import { DEFAULTS } from '../settings';

test('the schema has each setting, and no default that could pass for an override', () => {
  const { properties } = JSON.parse(readFileSync('schema/plugin.json', 'utf8'));
  expect(
    Object.entries<any>(properties).map(([key, value]) => [key, value.default])
  ).toEqual(Object.keys(DEFAULTS).map(key => [key, null]));
});

test('the defaults are valid and hold nothing back', () => {
  const policy = resolvePolicy({}, {});
  expect(policy).toMatchObject({
    execution: 'any',
    reviewEdits: false,
    executionTimeout: 20,
    maxResultLength: 40_000
  });
  expect(policy.fault).toBeUndefined();
  expect([
    policy.disablesTool('run_cell'),
    policy.blocksCommand('a:b'),
    policy.allowsCommand('a:b')
  ]).toEqual([false, false, true]);
});

describe('with a floor', () => {
  const floor = {
    ...DEFAULTS,
    disabledTools: ['run_*'],
    blockedCommands: ['terminal:*'],
    allowedCommands: ['a:*', 'b:*'],
    execution: 'cells',
    reviewEdits: true
  };

  test('a user cannot loosen it', () => {
    const policy = resolvePolicy(floor, {
      ...DEFAULTS,
      allowedCommands: ['*']
    });
    expect(policy).toMatchObject({ execution: 'cells', reviewEdits: true });
    expect(
      policy.disablesTool('run_code') && policy.blocksCommand('terminal:open')
    ).toBe(true);
    expect(policy.allowsCommand('c:x')).toBe(false);
    expect(resolvePolicy(floor, DEFAULTS).allowsCommand('c:x')).toBe(false);
    expect(
      resolvePolicy(floor, { blockedCommands: ['!terminal:*'] }).blocksCommand(
        'terminal:open'
      )
    ).toBe(true);
  });

  test('a user can tighten it', () => {
    const user = {
      disabledTools: ['write_file'],
      blockedCommands: ['*:save'],
      allowedCommands: ['a:*'],
      execution: 'none'
    };
    const policy = resolvePolicy(floor, user);
    expect(policy.execution).toBe('none');
    expect(
      ['run_code', 'write_file'].every(name => policy.disablesTool(name))
    ).toBe(true);
    expect(policy.blocksCommand('@scope/package:save')).toBe(true);
    expect(['a:x', 'b:x'].map(id => policy.allowsCommand(id))).toEqual([
      true,
      false
    ]);
  });
});

test.each([
  [undefined, 100_000, 100_000],
  [40_000, 100_000, 40_000],
  [5000, 2000, 2000],
  [90_000, undefined, 90_000]
])(
  'a largest result of %s in overrides and %s from the user is %s',
  (floor, own, inForce) => {
    const set = (maxResultLength?: number) =>
      maxResultLength ? { maxResultLength } : {};
    expect(resolvePolicy(set(floor), set(own)).maxResultLength).toBe(inForce);
  }
);

test('an executionTimeout in overrides is a maximum, also when it equals the default', () => {
  const user = { executionTimeout: 60 };
  expect(resolvePolicy({ executionTimeout: 20 }, user).executionTimeout).toBe(
    20
  );
  expect(resolvePolicy({ execution: 'cells' }, user).executionTimeout).toBe(60);
});

describe("the user's tools", () => {
  const all = { command: '*' };
  const own = { command: 'jupyter-webmcp:*' };
  const terminal = { command: 'terminal:create-new' };
  const dark = { command: 'apputils:change-theme', args: { theme: 'Dark' } };
  const off = { disabledTools: ['execute_command'] };

  test.each([
    [{}, [all], [all]],
    [off, [all], [own]],
    [off, [terminal, own], [own]],
    [off, [{ command: '{jupyter-webmcp,terminal}:*' }], [own]],
    [{ disabledTools: ['exec*'] }, [terminal], []],
    [{ blockedCommands: ['jupyter-webmcp:execute-command'] }, [terminal], []],
    [{ tools: [] }, [terminal], []],
    [{ ...off, tools: [dark] }, [all], [dark, own]],
    [{ ...off, tools: [dark] }, [own, dark], [own, dark]],
    [{ ...off, tools: [dark] }, [{ command: dark.command }], [dark]],
    [{ ...off, tools: [dark] }, [], []]
  ])('under the overrides %j, %j give %j', (overrides, tools, inForce) => {
    expect(resolvePolicy(overrides, { tools }).tools).toEqual(inForce);
  });

  test('stay when it is the user who disables execute_command', () => {
    expect(resolvePolicy({}, { ...off, tools: [dark] }).tools).toEqual([dark]);
  });
});

test.each([
  [{}, { execution: 'never' }, /user settings: execution must be one of/],
  [{}, { disabledTool: [] }, /user settings: Unknown: disabledTool/],
  [
    { blockedCommands: 'terminal:*' },
    { blockedCommands: [] },
    /overrides.json: blockedCommands/
  ]
])('overrides %j with settings %j are a fault', (overrides, user, fault) => {
  expect(resolvePolicy(overrides, user).fault).toMatch(fault);
});

test('an access level that is not understood counts as none', () => {
  expect(
    [undefined, {}, { access: 'write' }, { access: 'read' }].map(accessIn)
  ).toEqual(['write', 'write', 'write', 'read']);
  for (const stored of [
    null,
    'read',
    [],
    { access: 'READ' },
    { access: true },
    { acess: 'none' }
  ]) {
    expect(accessIn(stored)).toBe('none');
  }
});

test("Jupyter's settings files cannot be written, and their neighbours can", () => {
  for (const path of [
    'x/plugin.jupyterlab-settings',
    'lab/settings/Overrides.json',
    'overrides.d/a.json',
    'page_config.json',
    'a/.ipynb_checkpoints'
  ]) {
    expect(() => assertMayWrite(path)).toThrow(/only the owner/);
  }
  expect(() => assertMayWrite('my-overrides.json')).not.toThrow();
});
