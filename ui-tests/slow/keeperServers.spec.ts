import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { venvProgram } from '../../scripts/lib/project';
import { startService } from '../../scripts/lib/service';
import { expect, freePort, isolatedEnv, temporaryFolder } from '../support';
import { test } from '../support/connectorFixtures';

const TOKEN = 'a-token-that-is-long-enough';

for (const way of ['TLS', 'a Unix socket']) {
  test(`the keeper reaches a server on ${way}, under a base URL`, async ({
    startAgent
  }) => {
    const home = temporaryFolder();
    const [cert, key, socket] = ['cert', 'key', 's'].map(name =>
      join(home, name)
    );
    const port = await freePort();
    const url = `${way === 'TLS' ? 'https' : 'http'}://127.0.0.1:${port}/base/`;
    const proxy = createServer(client => {
      const server = connect(socket).on('error', () => client.destroy());
      client.on('error', () => server.destroy());
      client.pipe(server).pipe(client);
    });
    if (way === 'TLS') {
      const request =
        'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
      execFileSync(
        'openssl',
        [...request.split(' '), '-keyout', key, '-out', cert],
        { stdio: 'pipe' }
      );
    } else {
      await once(proxy.listen(port, '127.0.0.1'), 'listening');
    }
    const env = isolatedEnv(home);
    const service = await startService(
      [
        venvProgram('python'),
        ...['-m', 'jupyterlab', '--no-browser', '--allow-root'],
        '--ServerApp.base_url=/base/',
        `--IdentityProvider.token=${TOKEN}`,
        '--LabApp.extension_manager=readonly',
        ...(way === 'TLS'
          ? [`--port=${port}`, `--certfile=${cert}`, `--keyfile=${key}`]
          : [`--ServerApp.sock=${socket}`])
      ],
      undefined,
      { cwd: home, env }
    );
    try {
      await expect
        .poll(service.log, { timeout: 60_000 })
        .toContain('Use Control-C to stop');
      const agent = await startAgent(
        { root: home, env },
        {
          args: ['--no-browser', '--url', url],
          env: {
            JUPYTER_TOKEN: TOKEN,
            ...(way === 'TLS' && { SSL_CERT_FILE: cert })
          }
        }
      );
      const { notebookPath } = await agent.ok('create_notebook', {
        name: 'a.ipynb',
        cells: [{ content: '6 * 7' }]
      });
      const { cells } = await agent.ok('run_cell', { notebookPath, all: true });
      expect(cells[0].output).toBe('42');
    } finally {
      await service.stop();
      proxy.close();
      rmSync(home, { recursive: true, force: true });
    }
  });
}
