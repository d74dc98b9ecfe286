import { URLExt } from '@jupyterlab/coreutils';
import type { ServerConnection } from '@jupyterlab/services';

import type { FromServer, ToServer } from './messages';

const FIRST_RETRY_MS = 250;
/** Shorter than the time for which a restarted server expects its pages. */
const RETRY_MS = 4000;
/** After this many failures the server has gone for good, or refuses this user. */
const EAGER_RETRIES = 75;
const LATE_RETRY_MS = 60_000;

export interface ISocketListener {
  opened(): void;
  received(message: FromServer): void;
  closed(): void;
}

/** The websocket to the server extension, opened again whenever it closes. */
export class ServerSocket {
  constructor(
    private _settings: ServerConnection.ISettings,
    private _listener: ISocketListener
  ) {
    this._open();
  }

  /** Drops the message while there is no connection. */
  send(message: ToServer): void {
    if (this._socket?.readyState === WebSocket.OPEN) {
      this._socket.send(JSON.stringify(message));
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
    socket.onopen = (): void => {
      this._failures = 0;
      this._listener.opened();
    };
    socket.onmessage = (event: MessageEvent<string>): void =>
      this._listener.received(JSON.parse(event.data) as FromServer);
    socket.onclose = (): void => {
      this._socket = undefined;
      this._listener.closed();
      const pause =
        this._failures >= EAGER_RETRIES
          ? LATE_RETRY_MS
          : Math.min(FIRST_RETRY_MS * 2 ** this._failures, RETRY_MS);
      this._failures++;
      this._retry = setTimeout(() => this._open(), pause);
    };
  }

  private _failures = 0;
  private _retry?: ReturnType<typeof setTimeout>;
  private _socket?: WebSocket;
}
