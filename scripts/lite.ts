import { buildExtension } from './lib/extension';
import { buildLiteSite, serveSite } from './lib/liteSite';
import { openBrowser, takeBridgeFlag } from './lib/openBrowser';
import { fail } from './lib/run';
import { freePort, serveUntilStopped } from './lib/service';

async function start(): Promise<void> {
  const [forBridge, args] = takeBridgeFlag(process.argv.slice(2));
  if (args.length > 0) {
    fail('Usage: npm run lite [-- --bridge]');
  }
  buildExtension();
  const site = buildLiteSite('demo');
  // The browser keeps a site's files by origin, so the port should not vary.
  const port = await freePort(8000);
  const starting = serveSite(site, port);
  const stopped = serveUntilStopped(starting);
  await starting;

  const url = `http://127.0.0.1:${port}/lab/index.html?path=welcome.ipynb`;
  console.log(`
JupyterLite, the static site in ${site}, is at
    ${url}

To connect an agent, add a bridge to it as an MCP server (docs/clients.md).

${await openBrowser(url, forBridge)}

Press Ctrl+C to stop.`);
  await stopped;
}

start().catch((error: Error) => fail(error.message));
