import type { ServerConnection } from '@jupyterlab/services';

import type { IPage } from '../buildPage';
import { delay } from '../../../engine/core/async';
import { tabId } from '../tabs/tabId';
import type { FromServer, IAgentCall } from './messages';
import type { ISocketListener } from './socket';
import { ServerSocket } from './socket';

/** Most MCP clients give up on a call at 60 s. */
const DEFAULT_WAIT_SECONDS = 50;
const LEAST_WAIT_SECONDS = 5;
const MAX_WAIT_SECONDS = 600;
/** A reload fails the page's requests just before it ends the page, which is the true cause. */
const UNLOAD_MS = 300;

/** The page's end of `jupyter webmcp`: hands its calls to the engine. */
export class Connector implements ISocketListener {
  constructor(
    private _appName: string,
    settings: ServerConnection.ISettings,
    private _services: Pick<IPage, 'engine' | 'registry' | 'waysIn'>
  ) {
    this._socket = new ServerSocket(settings, this);
    this._hasTools = _services.registry.listed().length > 0;
    _services.registry.changed.connect(() => {
      this._hasTools ||= _services.registry.listed().length > 0;
      this._sendTools();
    });
    const touch = (): void => this._touch();
    window.addEventListener('focus', touch);
    for (const type of ['pointerdown', 'keydown']) {
      window.addEventListener(type, touch, { capture: true, passive: true });
    }
  }

  opened(): void {
    const idleSeconds =
      this._touchedAt === undefined
        ? null
        : Math.max(Date.now() - this._touchedAt, 0) / 1000;
    const app = this._appName;
    this._socket.send({ type: 'hello', tab: tabId, app, idleSeconds });
    this._sendTools();
  }

  received(message: FromServer): void {
    switch (message.type) {
      case 'call':
        return void this._answer(message.id, message.call);
      case 'cancel':
        return this._calls.get(message.id)?.abort();
      case 'ping':
        return this._socket.send({ type: 'answer', id: message.id });
      case 'state':
        return this._services.waysIn.update({
          connectedAgents: message.agents
        });
    }
  }

  closed(): void {
    // The work goes on, and get_context lists it.
    this._calls.forEach(call => call.abort());
    this._calls = new Map();
    this._services.waysIn.update({ connectedAgents: [] });
  }

  private async _answer(id: number, call: IAgentCall): Promise<void> {
    const calls = this._calls;
    const controller = new AbortController();
    calls.set(id, controller);
    const { result, images = [] } = await this._services.engine.call(
      call.name,
      call.args,
      {
        agent: call.agent,
        agentId: call.agentId ?? undefined,
        defaultWait: Math.max(
          DEFAULT_WAIT_SECONDS - Math.floor(call.waited),
          LEAST_WAIT_SECONDS
        ),
        maxWait: MAX_WAIT_SECONDS,
        images: true
      },
      controller.signal
    );
    if (result.code === 'SERVER_ERROR') {
      await delay(UNLOAD_MS);
    }
    calls.delete(id);
    // On a later connection this id would name another call.
    if (!controller.signal.aborted) {
      const text = JSON.stringify(result);
      const body = { text, isError: result.isError === true, images };
      this._socket.send({ type: 'answer', id, body });
    }
  }

  /** The registry is empty until the settings load, which is no list to announce. */
  private _sendTools(): void {
    if (this._hasTools) {
      const tools = this._services.registry.listed();
      this._socket.send({ type: 'tools', tools });
    }
  }

  private _touch(): void {
    this._touchedAt = Date.now();
    this._socket.wake();
    this._socket.send({ type: 'touched' });
  }

  private _calls = new Map<number, AbortController>();
  private _hasTools: boolean;
  private _socket: ServerSocket;
  /** Opening a page in view counts as touching it. */
  private _touchedAt = document.hidden ? undefined : Date.now();
}
