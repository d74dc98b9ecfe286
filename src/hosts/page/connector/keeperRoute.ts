import type { Contents } from '@jupyterlab/services';
import type { Signal } from '@lumino/signaling';

import type { ActivityState } from '../../../engine/activity/activityState';
import { ToolError } from '../../../engine/core/errors';
import type { EngineEvent } from '../../../engine/ports/engine';
import type { IMethodCall } from '../../../engine/ports/remote';
import type { FileChange, FromServer, ToWindow } from '../../jupyter/messages';
import type { PeerMessage } from '../../jupyter/peer';
import { Peer } from '../../jupyter/peer';
import type { IEngineRoute } from '../engineLink';
import type { Claims } from '../tabs/claims';
import { nextTabScopedId } from '../tabs/tabId';
import type { ServerSocket } from './socket';

const CONNECT_MS = 5000;

export interface IKeeperRouteParts {
  activity: ActivityState;
  claims: Claims;
  contents: Contents.IManager;
  socket: ServerSocket;
  /** Answers what the keeper asks of this page's window. */
  serve(call: IMethodCall): Promise<unknown>;
}

/** This page's way to the keeper. While that cannot be reached, calls fail. */
export class KeeperRoute implements IEngineRoute {
  constructor(private _parts: IKeeperRouteParts) {
    const { claims, socket } = _parts;
    socket.received.connect((_, message) => this._receive(message));
    socket.closed.connect(() => this._lose());
    claims.changed.connect(() => {
      this._hasNewDocuments = true;
      queueMicrotask(() => this._sendDocuments());
    });
  }

  async send(call: IMethodCall): Promise<unknown> {
    if (!(await this._parts.socket.whenOpen(CONNECT_MS))) {
      throw new ToolError(
        'SERVER_ERROR',
        'The Jupyter server cannot be reached, so nothing was done. Try again once it, or the network, is back; the user may have to sign in again.'
      );
    }
    if (!this._serverHasKeeper) {
      throw new ToolError(
        'SERVER_ERROR',
        "The Jupyter server's set-up has changed, so nothing was done. Ask the user to reload this page."
      );
    }
    return this._peer.request(call, { failure: lostKeeper });
  }

  /** An event starts no keeper, unless an earlier one has left something to keep true. */
  notify(event: EngineEvent): void {
    const { activity, socket } = this._parts;
    const isWanted = this._pid !== null || activity.log.length > 0;
    if (isWanted && socket.isOpen && !this._isEchoing) {
      const call = { path: ['notify'], args: { 0: event } };
      this._peer.request(call, { failure: lostKeeper }).catch(() => undefined);
    }
  }

  private _receive(message: FromServer): void {
    if (message.type === 'keeper') {
      this._hear(message.body);
    } else if (message.type === 'state') {
      this._serverHasKeeper = !!message.keeper;
      this._follow(message.keeper?.pid ?? null);
    }
  }

  private _follow(pid: number | null): void {
    const { activity, claims, socket } = this._parts;
    if (this._pid !== null && pid !== this._pid) {
      this._lose();
    }
    const isNew = pid !== this._pid;
    this._pid = pid;
    if (pid === null && this._owesHistory && activity.log.length) {
      activity.apply({ type: 'abandon' });
      socket.send({ type: 'history', updates: activity.snapshot() });
    }
    this._owesHistory = false;
    // It has not heard what happened to them while this page was away.
    for (const { kind, loading, path } of isNew ? claims.ownDocuments : []) {
      if (kind === 'notebook' && !loading) {
        this.notify({ type: 'changed', path });
      }
    }
  }

  private _hear(body: ToWindow): void {
    switch (body.type) {
      case 'activity':
        return body.updates.forEach(each => this._parts.activity.apply(each));
      case 'fileChanged':
        return this._echo(body.change);
      default:
        return this._peer.receive(body);
    }
  }

  /** JupyterLab follows only the changes that its own contents manager signals. */
  private _echo(change: FileChange): void {
    const { type, path } = change;
    const oldPath = type === 'rename' ? change.oldPath : path;
    const signal = this._parts.contents.fileChanged as Signal<
      Contents.IManager,
      Contents.IChangedArgs
    >;
    this._isEchoing = type === 'rename';
    signal.emit({
      type,
      oldValue: type === 'new' ? null : { path: oldPath },
      newValue: type === 'delete' ? null : { path, name: path.split('/').pop() }
    });
    this._isEchoing = false;
  }

  /** The keeper has ended, or this page has lost the server. */
  private _lose(): void {
    this._peer.close();
    this._peer = this._newPeer();
    this._pid = null;
    this._owesHistory = true;
  }

  private _newPeer(): Peer {
    const send = (body: PeerMessage): void => {
      // The keeper acts on a message with the documents as they are now.
      this._sendDocuments();
      this._parts.socket.send({
        type: 'keeper',
        body,
        purpose: purposeOf(body)
      });
    };
    return new Peer(nextTabScopedId(), send, call => this._parts.serve(call));
  }

  private _sendDocuments(): void {
    const { claims, socket } = this._parts;
    if (this._hasNewDocuments) {
      this._hasNewDocuments = false;
      socket.send({ type: 'documents', documents: claims.ownDocuments });
    }
  }

  private _hasNewDocuments = false;
  private _isEchoing = false;
  private _owesHistory = false;
  private _peer = this._newPeer();
  private _pid: number | null = null;
  private _serverHasKeeper = true;
}

function purposeOf(message: PeerMessage): 'call' | 'event' | undefined {
  if (message.type !== 'request') {
    return undefined;
  }
  return message.call.path[0] === 'notify' ? 'event' : 'call';
}

function lostKeeper(): ToolError {
  return new ToolError(
    'SERVER_ERROR',
    'The Jupyter server cannot be reached, or its keeper ended during the call. The call may have taken effect, and a kernel may still be running it. It was not repeated: check with get_context, and read the document, before you repeat it.'
  );
}
