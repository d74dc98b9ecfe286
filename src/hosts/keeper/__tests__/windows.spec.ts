import type { IOpenDocument } from '../../../engine/ports/documents';
import { WindowFrozen, WindowGone } from '../../../engine/ports/windows';
import type { ToWindow } from '../../jupyter/messages';
import type { PeerMessage } from '../../jupyter/peer';
import { Peer } from '../../jupyter/peer';
import { KeeperWindows } from '../windows';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const open = (path: string): IOpenDocument => ({
  id: 'd',
  windowId: 't',
  path,
  kind: 'text'
});

/** A keeper and one page, whose messages wait in two queues until a test delivers them. */
function connect() {
  const toPage: ToWindow[] = [];
  const toKeeper: PeerMessage[] = [];
  const ran: string[] = [];
  const windows = new KeeperWindows(
    'k',
    message => message.type === 'toWindow' && toPage.push(message.body),
    () => new Promise(() => undefined)
  );
  const page = new Peer(
    't',
    message => toKeeper.push(message),
    async ({ path }) => ran.push(path.join('.')) && 'done'
  );
  windows.update('t', 1, [open('a/b.txt')]);
  const reachPage = async () => {
    toPage.splice(0).forEach(message => page.receive(message as PeerMessage));
    await jest.advanceTimersByTimeAsync(0);
  };
  const reachKeeper = async () => {
    toKeeper.splice(0).forEach(message => windows.receive('t', message));
    await jest.advanceTimersByTimeAsync(0);
  };
  const roundTrip = () => reachPage().then(reachKeeper);
  const { documents } = windows.get('t');
  const write = () => documents.writeText('d', '', 'x').catch(error => error);
  const parts = { documents, page, ran, toPage, windows };
  return { ...parts, reachPage, roundTrip, write };
}

test('a read takes one round trip, and a change two', async () => {
  const { documents, ran, roundTrip, write } = connect();
  const results = Promise.all([documents.readText('d'), write()]);
  await roundTrip();
  expect(ran).toEqual(['documents.readText']);
  await roundTrip();
  expect(await results).toEqual(['done', 'done']);
});

test('a page that thaws does not make the change that was given up', async () => {
  const { ran, roundTrip, write } = connect();
  const writing = write();
  await jest.advanceTimersByTimeAsync(12_000);
  expect(await writing).toBeInstanceOf(WindowFrozen);
  await roundTrip();
  await roundTrip();
  expect(ran).toEqual([]);
});

test('a page that waits for a call of its own may be busy for longer', async () => {
  const { page, roundTrip, windows, write } = connect();
  const caller = { agent: 'Agent', requestId: 'r' };
  void page.request(
    { path: ['call'], args: { 2: caller } },
    { failure: Error }
  );
  await roundTrip();
  const writing = write();
  await jest.advanceTimersByTimeAsync(30_000);
  await roundTrip();
  await roundTrip();
  expect(await writing).toBe('done');
  expect(windows.remove('t')).toEqual([caller]);
});

test('a change is certain not to have happened if its page goes before the go', async () => {
  const { ran, reachPage, roundTrip, windows, write } = connect();
  const writing = write();
  await reachPage();
  windows.remove('t');
  expect(await writing).toBeInstanceOf(WindowGone);
  await roundTrip();
  await roundTrip();
  expect(ran).toEqual([]);
  expect(await write()).toBeInstanceOf(WindowGone);
  expect(await windows.documents()).toEqual([]);
});

test('a change whose page goes after the go is reported as unknown', async () => {
  const { roundTrip, windows, write } = connect();
  const writing = write();
  await roundTrip();
  windows.remove('t');
  const error = await writing;
  expect(error).not.toBeInstanceOf(WindowGone);
  expect(error.message).toContain('may have taken effect');
});

test('a page that has lost its keeper begins nothing that it was holding', async () => {
  const { page, ran, roundTrip, write } = connect();
  void write();
  await roundTrip();
  page.close();
  await roundTrip();
  expect(ran).toEqual([]);
});

test("a window's documents follow another's rename before it has said so", async () => {
  const { toPage, windows } = connect();
  const change = { type: 'rename', oldPath: 'a', path: 'c' } as const;
  windows.announce(change, 't');
  expect(toPage).toEqual([]);
  windows.announce(change, 'other');
  expect(toPage).toEqual([{ type: 'fileChanged', change }]);
  expect(await windows.documents()).toEqual([open('c/b.txt')]);
});
