import type { ActivityUpdate } from '../../engine/activity/activityState';
import { ToolError } from '../../engine/core/errors';
import { movedPath } from '../../engine/core/paths';
import type { IOpenDocument } from '../../engine/ports/documents';
import type { ICaller } from '../../engine/ports/engine';
import type { IMethodCall } from '../../engine/ports/remote';
import { remote } from '../../engine/ports/remote';
import type { IWindow } from '../../engine/ports/window';
import type { IRoom, IWindows } from '../../engine/ports/windows';
import { WindowFrozen, WindowGone } from '../../engine/ports/windows';
import type { FileChange, ToWindow } from '../jupyter/messages';
import type { PeerMessage } from '../jupyter/peer';
import { Peer } from '../jupyter/peer';
import type { Send } from './messages';

/** A page that lays out a large notebook is busy for seconds. */
const READY_MS = 12_000;
/** One that is waiting for a call of its own is more likely busy than frozen. */
const CALLER_READY_MS = 60_000;

/** Running these late does no harm, so they save the round trip that prevents it. */
const READS = new Set([
  'commands.argumentsOf',
  'commands.has',
  'commands.list',
  'dialogs.list',
  'documents.assertSavable',
  'documents.readCells',
  'documents.readNotebook',
  'documents.readStored',
  'documents.readText',
  'kernels.connections.info',
  'kernels.connections.progress',
  'kernels.connections.whenFree',
  'kernels.connections.widgets',
  'kernels.known',
  'tools.names',
  'tools.prepare',
  'view.focus',
  'view.info'
]);

interface IConnected {
  /** Its WebMCP calls that have no answer yet. */
  callers: Set<ICaller>;
  documents: IOpenDocument[];
  peer: Peer;
  send(body: ToWindow): void;
}

/** The pages that have a socket to the server, in any browser. */
export class KeeperWindows implements IWindows {
  constructor(
    private _keeperId: string,
    private _send: Send,
    private _serve: (windowId: string, call: IMethodCall) => Promise<unknown>
  ) {}

  readonly followRenames = true;

  get(id: string): IWindow {
    return remote<IWindow>(call => this._request(id, call), { id });
  }

  async documents(): Promise<IOpenDocument[]> {
    return [...this._connected.values()].flatMap(each => each.documents);
  }

  async kernels(): Promise<[]> {
    return [];
  }

  publish(updates: ActivityUpdate[]): void {
    this._connected.forEach(each => each.send({ type: 'activity', updates }));
  }

  /** A server with rooms has no keeper. */
  hasRoom(): boolean {
    return false;
  }

  joinRoom(): Promise<IRoom> {
    return Promise.reject(new Error('The keeper joins no rooms'));
  }

  /** Notes what a page has open. Gives true if the page has just come. */
  update(tab: string, connection: number, documents: IOpenDocument[]): boolean {
    const known = this._connected.get(tab);
    if (known) {
      known.documents = documents;
      return false;
    }
    const send = (body: ToWindow): void =>
      this._send({ type: 'toWindow', tab, connection, body });
    const callers = new Set<ICaller>();
    const peer = new Peer(this._keeperId, send, async call => {
      if (call.path[0] !== 'call') {
        return this._serve(tab, call);
      }
      const caller = call.args[2] as ICaller;
      callers.add(caller);
      return this._serve(tab, call).finally(() => callers.delete(caller));
    });
    this._connected.set(tab, { callers, documents, peer, send });
    return true;
  }

  /** Gives the callers that were waiting in it. */
  remove(tab: string): ICaller[] {
    const { callers = [], peer } = this._connected.get(tab) ?? {};
    this._connected.delete(tab);
    peer?.close();
    return [...callers];
  }

  receive(tab: string, message: PeerMessage): void {
    this._connected.get(tab)?.peer.receive(message);
  }

  send(tab: string, body: ToWindow): void {
    this._connected.get(tab)?.send(body);
  }

  /** Tells of a change in storage every window but the one that made it. */
  announce(change: FileChange, madeBy?: string): void {
    for (const [tab, window] of this._connected) {
      if (tab !== madeBy) {
        window.send({ type: 'fileChanged', change });
      }
      if (tab !== madeBy && change.type === 'rename') {
        // Until the window says so, the next call would take its document for closed.
        window.documents = window.documents.map(open => ({
          ...open,
          path: movedPath(open.path, change.oldPath, change.path)
        }));
      }
    }
  }

  private async _request(tab: string, call: IMethodCall): Promise<unknown> {
    const window = this._connected.get(tab);
    if (!window) {
      throw new WindowGone();
    }
    const awaitsGo = !READS.has(call.path.join('.'));
    const readyMs = window.callers.size ? CALLER_READY_MS : READY_MS;
    return window.peer.request(call, { awaitsGo, readyMs, failure });
  }

  private _connected = new Map<string, IConnected>();
}

function failure(cause: 'unready' | 'gone' | 'lost'): ToolError {
  if (cause === 'lost') {
    return new ToolError(
      'SERVER_ERROR',
      'A browser tab that this call needed was closed, reloaded or disconnected during the call. The call may have taken effect, and a kernel may still be running it: read the document before you repeat it.'
    );
  }
  return cause === 'gone' ? new WindowGone() : new WindowFrozen();
}
