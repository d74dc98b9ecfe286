import { URLExt } from '@jupyterlab/coreutils';
import type { ServerConnection } from '@jupyterlab/services';
import { PromiseDelegate } from '@lumino/coreutils';
import { Signal } from '@lumino/signaling';

import { within } from '../../../engine/core/async';
import type { FromServer, ToServer } from '../../jupyter/messages';

const FIRST_RETRY_MS = 250;
/** Shorter than the time for which a restarted server expects its pages. */
const RETRY_MS = 4000;
/** After this many failures the server has gone for good, or refuses this user. */
const EAGER_RETRIES = 75;
const LATE_RETRY_MS = 60_000;

/** The websocket to the server extension, opened again whenever it closes. */
export class ServerSocket {
  constructor(private _settings: ServerConnection.ISettings) {
    this._open();
    // A page that the browser keeps for its Back button would keep its socket.
    window.addEventListener('pagehide', () => this._socket?.close());
  }

  readonly opened = new Signal<this, void>(this);
  readonly received = new Signal<this, FromServer>(this);
  readonly closed = new Signal<this, void>(this);

  get isOpen(): boolean {
    return this._socket?.readyState === WebSocket.OPEN;
  }

  /** Tries to connect now, if it has no connection. */
  async whenOpen(milliseconds: number): Promise<boolean> {
    if (!this._socket) {
      this._open();
    }
    if (!this.isOpen) {
      await within(this._attempt.promise, milliseconds);
    }
    return this.isOpen;
  }

  /** Drops the message while there is no connection. */
  send(message: ToServer): void {
    if (this.isOpen) {
      this._socket?.send(JSON.stringify(message));
    }
  }

  /** Cuts short a long pause between attempts. */
  wake(): void {
    if (!this._socket && this._failures > EAGER_RETRIES) {
      this._failures = 0;
      this._open();
    }
  }

  private _open(): void {
    clearTimeout(this._retry);
    const { appendToken, token, wsUrl } = this._settings;
    const query =
      appendToken && token ? URLExt.objectToQueryString({ token }) : '';
    const url = URLExt.join(wsUrl, 'webmcp/page') + query;
    const socket = (this._socket = new this._settings.WebSocket(url));
    const attempt = (this._attempt = new PromiseDelegate());
    socket.onopen = (): void => {
      this._failures = 0;
      this.opened.emit();
      attempt.resolve();
    };
    socket.onmessage = (event: MessageEvent<string>): void =>
      this.received.emit(JSON.parse(event.data) as FromServer);
    socket.onclose = (): void => {
      this._socket = undefined;
      this.closed.emit();
      attempt.resolve();
      const pause =
        this._failures >= EAGER_RETRIES
          ? LATE_RETRY_MS
          : Math.min(FIRST_RETRY_MS * 2 ** this._failures, RETRY_MS);
      this._failures++;
      this._retry = setTimeout(() => this._open(), pause);
    };
  }

  private _attempt = new PromiseDelegate<void>();
  private _failures = 0;
  private _retry?: ReturnType<typeof setTimeout>;
  private _socket?: WebSocket;
}
