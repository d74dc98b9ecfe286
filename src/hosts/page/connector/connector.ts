import { delay } from '../../../engine/core/async';
import { agentReplyOf, callerOf } from '../../jupyter/agentCalls';
import type { FromServer, IAgentCall, IHello } from '../../jupyter/messages';
import type { IPage } from '../buildPage';
import { tabId } from '../tabs/tabId';
import type { ServerSocket } from './socket';

/** A reload fails the page's requests just before it ends the page, which is the true cause. */
const UNLOAD_MS = 300;

/**
 * Tells the server of this page: its tools, and when the user was last in it.
 * Where there is no keeper, it also hands the server's calls to the engine.
 */
export class Connector {
  constructor(
    private _socket: ServerSocket,
    private _describe: () => Omit<IHello, 'tab' | 'idleSeconds'>,
    private _services: Pick<IPage, 'engine' | 'registry' | 'waysIn'>
  ) {
    _socket.opened.connect(() => this._greet());
    _socket.received.connect((_, message) => this._receive(message));
    _socket.closed.connect(() => this._lose());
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

  private _greet(): void {
    const idleSeconds =
      this._touchedAt === undefined
        ? null
        : Math.max(Date.now() - this._touchedAt, 0) / 1000;
    const page = this._describe();
    this._socket.send({ type: 'hello', tab: tabId, idleSeconds, ...page });
    this._sendTools();
  }

  private _receive(message: FromServer): void {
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

  private _lose(): void {
    // The work goes on, and get_context lists it.
    this._calls.forEach(call => call.abort());
    this._calls = new Map();
    this._services.waysIn.update({ connectedAgents: [] });
  }

  private async _answer(id: number, call: IAgentCall): Promise<void> {
    const calls = this._calls;
    const controller = new AbortController();
    calls.set(id, controller);
    const reply = await this._services.engine.call(
      call.name,
      call.args,
      callerOf(call),
      controller.signal
    );
    if (reply.result.code === 'SERVER_ERROR') {
      await delay(UNLOAD_MS);
    }
    calls.delete(id);
    // On a later connection this id would name another call.
    if (!controller.signal.aborted) {
      this._socket.send({ type: 'answer', id, body: agentReplyOf(reply) });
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
  /** Opening a page in view counts as touching it. */
  private _touchedAt = document.hidden ? undefined : Date.now();
}
