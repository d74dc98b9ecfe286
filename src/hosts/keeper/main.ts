// The keeper's entry point, and its only use of Deno: one line of JSON a message.
import { Keeper } from './keeper';
import type { IStart, Send, ToKeeper } from './messages';

declare const Deno: {
  stdin: { readable: ReadableStream<BufferSource> };
  stdout: { writable: WritableStream<Uint8Array> };
  exit(): never;
};

const output = Deno.stdout.writable.getWriter();
const encoder = new TextEncoder();
const send: Send = message => {
  const line = encoder.encode(JSON.stringify(message) + '\n');
  output.write(line).catch(() => Deno.exit());
};

// Jupyter's packages chat on the console, which would mix with the messages.
console.log = console.info = console.debug = (): void => undefined;
// As in a page, one fault does not end all the other work.
addEventListener('error', event => {
  event.preventDefault();
  console.error(event.error);
});
addEventListener('unhandledrejection', event => {
  event.preventDefault();
  console.error(event.reason);
});

async function* lines(): AsyncGenerator<string> {
  const text = Deno.stdin.readable.pipeThrough(new TextDecoderStream());
  const reader = text.getReader();
  let start = '';
  for (let read; !(read = await reader.read()).done;) {
    const parts = read.value.split('\n');
    parts[0] = start + parts[0];
    start = parts.pop()!;
    yield* parts;
  }
}

async function serve(): Promise<void> {
  let keeper: Keeper | undefined;
  for await (const line of lines()) {
    if (keeper) {
      void keeper.receive(JSON.parse(line) as ToKeeper);
    } else {
      keeper = new Keeper(JSON.parse(line) as IStart, send);
    }
  }
}

// Its input ends with the server, however that ends.
void serve()
  .catch(console.error)
  .finally(() => Deno.exit());
