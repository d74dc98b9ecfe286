import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

const STOP_MS = 15_000;

export interface Service {
  /** All that the process has printed, unless `stdio` sends it elsewhere. */
  log(): string;
  ended: Promise<unknown>;
  stop(): Promise<void>;
}

/** The preferred loopback port if it is free, or else any free one. */
export async function freePort(preferred = 0): Promise<number> {
  const server = createServer().listen(preferred, '127.0.0.1');
  await once(server, 'listening').catch(() =>
    once(server.listen(0, '127.0.0.1'), 'listening')
  );
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a server process and returns once `readyUrl`, if any, answers. */
export async function startService(
  [program, ...args]: string[],
  readyUrl: string | undefined,
  options: SpawnOptions = {}
): Promise<Service> {
  const child = spawn(program, args, options);
  let log = '';
  let running = true;
  child.stdout?.on('data', chunk => (log += chunk));
  child.stderr?.on('data', chunk => (log += chunk));
  const terminate = (): void => void child.kill();
  process.once('exit', terminate);
  const ended = once(child, 'exit')
    .catch(error => (log += error))
    .finally(() => {
      running = false;
      process.off('exit', terminate);
    });

  while (readyUrl && !(await answers(readyUrl))) {
    if (!running) {
      throw new Error(`${program} ended before it was ready:\n${log}`);
    }
    await delay(50);
  }
  return {
    log: () => log,
    ended,
    async stop() {
      terminate();
      const force = setTimeout(() => child.kill('SIGKILL'), STOP_MS);
      await ended;
      clearTimeout(force);
    }
  };
}

/**
 * Keeps a script serving until the service ends, or until it is told to stop.
 * `askToEnd` gives the service a chance to end in good order first.
 */
export async function serveUntilStopped(
  starting: Promise<Service>,
  askToEnd?: () => Promise<unknown>
): Promise<never> {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'].map(
    signal => new Promise(resolve => process.on(signal, resolve))
  );
  const stopped = Promise.race(signals).then(() => 0);
  const service = await starting;
  const code = await Promise.race([stopped, service.ended.then(() => 1)]);
  if (code === 0 && askToEnd) {
    const ending = askToEnd().then(() => service.ended);
    await Promise.race([ending.catch(() => undefined), delay(STOP_MS)]);
  }
  await service.stop();
  process.exit(code);
}

function answers(url: string): Promise<boolean> {
  return fetch(url).then(
    response => response.ok,
    () => false
  );
}
