import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

export interface Service {
  /** All that the process has printed. */
  log(): string;
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a server process and returns once `readyUrl` answers. */
export async function startService(
  [program, ...args]: string[],
  readyUrl: string,
  options: SpawnOptions = {}
): Promise<Service> {
  const child = spawn(program, args, { ...options, stdio: 'pipe' });
  let log = '';
  let running = true;
  child.stdout.on('data', chunk => (log += chunk));
  child.stderr.on('data', chunk => (log += chunk));
  const terminate = () => void child.kill();
  process.once('exit', terminate);
  const ended = once(child, 'exit')
    .catch(error => (log += error))
    .finally(() => {
      running = false;
      process.off('exit', terminate);
    });

  while (!(await answers(readyUrl))) {
    if (!running) {
      throw new Error(`${program} ended before it was ready:\n${log}`);
    }
    await delay(50);
  }
  return {
    log: () => log,
    async stop() {
      terminate();
      const force = setTimeout(() => child.kill('SIGKILL'), 15_000);
      await ended;
      clearTimeout(force);
    }
  };
}

function answers(url: string): Promise<boolean> {
  return fetch(url).then(
    response => response.ok,
    () => false
  );
}
