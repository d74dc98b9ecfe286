import { request } from 'node:http';
import { join } from 'node:path';
import { App, expect, newContext } from './support';
import { check } from './support/agent';
import { test } from './support/connectorFixtures';

const UPGRADE = {
  Connection: 'Upgrade',
  Upgrade: 'websocket',
  'Sec-WebSocket-Version': '13',
  'Sec-WebSocket-Key': Buffer.alloc(16).toString('base64')
};
const MCP = {
  Accept: 'application/json, text/event-stream',
  'Content-Type': 'application/json'
};
const INITIALIZE = {
  method: 'initialize',
  params: {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'Test', version: '1' }
  }
};

function statusOf(url: string, headers: object, rpc?: object) {
  return new Promise<number | undefined>((resolve, reject) => {
    const options = { method: rpc ? 'POST' : 'GET', headers: { ...headers } };
    const sent = request(url, options).on('error', reject);
    for (const event of ['response', 'upgrade']) {
      sent.on(event, response => {
        resolve(response.statusCode);
        response.socket.destroy();
      });
    }
    sent.end(rpc && JSON.stringify({ jsonrpc: '2.0', id: 1, ...rpc }));
  });
}

/** What each endpoint answers to a request with these headers. */
async function statuses(base: string, headers: object) {
  const url = `${base}webmcp/`;
  return {
    page: await statusOf(`${url}page`, { ...UPGRADE, ...headers }),
    agent: await statusOf(`${url}agent`, { ...UPGRADE, ...headers }),
    status: await statusOf(`${url}status`, headers),
    mcp: await statusOf(`${url}mcp`, { ...MCP, ...headers }, INITIALIZE)
  };
}

const OPEN = { page: 101, agent: 101, status: 200, mcp: 200 };
const REFUSED = { page: 403, agent: 403, status: 403, mcp: 403 };

test('every endpoint refuses a missing or wrong token, and a foreign origin', async ({
  jupyter: { url, token },
  lab
}) => {
  expect(await statuses(url, { Authorization: `token ${token}` })).toEqual(
    OPEN
  );
  expect(await statuses(url, {})).toEqual(REFUSED);
  expect(await statuses(url, { Authorization: 'token no' })).toEqual(REFUSED);

  const cookies = await lab.page.context().cookies(url);
  const signedIn = {
    Cookie: cookies.map(({ name, value }) => `${name}=${value}`).join('; '),
    'X-XSRFToken': cookies.find(({ name }) => name === '_xsrf')?.value
  };
  const { origin } = new URL(url);
  expect(await statuses(url, { ...signedIn, Origin: origin })).toEqual(OPEN);
  // Jupyter's API answers a foreign origin with 404.
  expect(
    await statuses(url, { ...signedIn, Origin: 'http://foreign.example' })
  ).toEqual({ ...REFUSED, status: 404, mcp: 404 });
  expect(await statuses(url, { ...signedIn, Host: 'foreign.example' })).toEqual(
    REFUSED
  );
});

test("where tokens name users, a call reaches only the caller's own pages", async ({
  startJupyter,
  startAgent,
  startHttpAgent,
  openApart
}) => {
  const jupyter = await startJupyter({
    args: [`--config=${join(__dirname, 'support/two_users_config.py')}`]
  });
  const { url } = jupyter;
  const as = (user: string) => ({ Authorization: `token ${user}-token` });
  const agentOf = (user: string) =>
    startAgent(jupyter, {
      name: user,
      args: ['--no-browser', '--url', url],
      env: { JUPYTER_TOKEN: `${user}-token` }
    });
  expect(await statuses(url, as('viewer'))).toEqual(REFUSED);

  await openApart(`${url}lab?token=first-token`);
  const [first, second] = await Promise.all(['first', 'second'].map(agentOf));
  const secondByHttp = await startHttpAgent(url, 'second-token');
  const notebookPath = jupyter.files.writeNotebook('a.ipynb', ['1']);
  const { pendingId } = await first.call('run_cell', {
    notebookPath,
    all: true,
    timeout: 0
  });
  expect((await secondByHttp.ok('get_context')).app).toBeUndefined();

  await openApart(`${url}tree?token=second-token`);
  expect((await first.ok('get_context')).app.name).toBe('JupyterLab');
  for (const agent of [second, secondByHttp]) {
    expect((await agent.ok('get_context')).app.name).toBe('Jupyter Notebook');
    expect(await agent.call('wait_for_result', { pendingId })).toMatchObject({
      code: 'NOT_FOUND'
    });
  }
  await first.ok('wait_for_result', { pendingId });
  const status = await fetch(`${url}webmcp/status`, { headers: as('first') });
  expect(await status.json()).toMatchObject({
    pages: ['JupyterLab'],
    agents: ['first']
  });

  const session = {
    ...MCP,
    'Mcp-Session-Id': secondByHttp.client.transport?.sessionId
  };
  // Another user's session id gives no way to that user's page.
  const borrowed = await fetch(`${url}webmcp/mcp`, {
    method: 'POST',
    headers: { ...session, ...as('first') } as Record<string, string>,
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'get_context' }
    })
  });
  expect(await borrowed.text()).toContain('JupyterLab');
});

test('without the server part the page asks nothing and logs nothing, and --check says why', async ({
  browser,
  startJupyter
}) => {
  const jupyter = await startJupyter({
    args: ['--ServerApp.jpserver_extensions', 'jupyter_webmcp=False']
  });
  const context = await newContext(browser);
  const app = new App(await context.newPage());
  const seen: string[] = [];
  app.page.on('request', request => seen.push(request.url()));
  app.page.on('websocket', socket => seen.push(socket.url()));
  app.page.on('console', message => seen.push(message.text()));
  await app.page.goto(jupyter.pageUrl('tree'));
  await app.ready();
  await app.ok('list_directory');
  await context.close();
  expect(seen.filter(text => /\/webmcp\/|connector/i.test(text))).toEqual([]);
  expect((await check(jupyter)).output).toContain(
    'does not have the jupyter_webmcp server extension'
  );
});
