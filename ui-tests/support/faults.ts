import { expect, type Page, type Request } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import type { App } from './app';
import type { Jupyter } from './server';

export const failure = (code: string, cause: RegExp) => ({
  success: false,
  code,
  error: expect.stringMatching(cause)
});

export const isWrite = (request: Request) => request.method() === 'PUT';

/** The network between a browser and a server, which can go down. */
export class Network {
  private down = false;
  private readonly sockets = new Set<Socket>();
  private readonly proxy = createServer(client => {
    const server = connect(this.jupyter.port, '127.0.0.1');
    for (const [from, to] of [
      [client, server],
      [server, client]
    ]) {
      this.sockets.add(from);
      from.setNoDelay().pipe(to);
      from
        .on('error', () => {})
        .on('close', () => {
          this.sockets.delete(from);
          to.destroy();
        });
    }
    if (this.down) this.drop();
  });

  constructor(private readonly jupyter: Jupyter) {}

  /** Returns the URL of JupyterLab behind it. */
  async start(): Promise<string> {
    await once(this.proxy.listen(0, '127.0.0.1'), 'listening');
    const url = new URL(this.jupyter.pageUrl());
    url.port = String((this.proxy.address() as AddressInfo).port);
    return url.href;
  }

  drop(): void {
    this.down = true;
    this.sockets.forEach(socket => socket.destroy());
  }

  restore(): void {
    this.down = false;
  }

  stop(): void {
    this.drop();
    this.proxy.close();
  }
}

/** Stops the page's scripts, as a frozen or stuck tab's are. Returns the thaw. */
export async function freeze({ page }: App): Promise<() => Promise<void>> {
  const session = await page.context().newCDPSession(page);
  await session.send('Debugger.enable');
  const paused = new Promise(resolve =>
    session.once('Debugger.paused', resolve)
  );
  const stopped = session.send('Runtime.evaluate', { expression: 'debugger' });
  await paused;
  return async () => {
    await session.send('Debugger.resume');
    await stopped;
    await session.detach();
  };
}

/** Holds the page's next request that `matches` until `fault` has happened. */
export async function during(
  page: Page,
  matches: (request: Request) => boolean,
  fault: () => unknown
): Promise<void> {
  let struck = false;
  await page.route(/\/api\/contents\//, async route => {
    if (!struck && matches(route.request())) {
      struck = true;
      await fault();
    }
    await route.fallback().catch(() => {});
  });
}

/** Holds a request for each of `matchers`, and lets `fault` happen once all have come. */
export async function duringAll(
  page: Page,
  matchers: ((request: Request) => boolean)[],
  fault: () => unknown
): Promise<{ struck: Promise<unknown> }> {
  let arrivals = 0;
  let gathered = () => {};
  const struck = new Promise<void>(resolve => (gathered = resolve)).then(fault);
  for (const matches of matchers) {
    await during(page, matches, () => {
      if (++arrivals === matchers.length) gathered();
      return struck;
    });
  }
  return { struck };
}

/** Makes the page's requests arrive with no login. Returns the signing in. */
export async function expireLogin(page: Page): Promise<() => Promise<void>> {
  const context = page.context();
  const cookies = await context.cookies();
  await context.clearCookies();
  await context.route(/\/api\//, async route => {
    const headers = {
      ...route.request().headers(),
      authorization: 'token expired',
      cookie: ''
    };
    const response = await route.fetch({ headers });
    await route.fulfill({ response });
  });
  return async () => {
    await context.unrouteAll({ behavior: 'ignoreErrors' });
    await context.addCookies(cookies);
  };
}

/** Makes the server's writes fail past `bytes`, as on a full disk. Linux only. */
export function fillDisk(jupyter: Jupyter, bytes: number): () => void {
  const pid = /jpserver-(\d+)\.json/.exec(
    readdirSync(jupyter.env.JUPYTER_RUNTIME_DIR).join()
  )![1];
  const limit = (size: string) =>
    void execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${size}:`]);
  limit(String(bytes));
  return () => limit('unlimited');
}

/** Makes a file read-only, for root too. Returns the undoing. */
export function makeReadOnly(hostPath: string): () => void {
  const set = (locked: boolean) =>
    process.getuid?.() === 0
      ? void execFileSync('chattr', [locked ? '+i' : '-i', hostPath])
      : chmodSync(hostPath, locked ? 0o444 : 0o644);
  set(true);
  return () => set(false);
}
