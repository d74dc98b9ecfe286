import type { Contents } from '@jupyterlab/services';

import { setServerToken } from '../../engine/core/secrets';
import { createEngine } from '../../engine/engine';
import { Connections } from '../../engine/kernels/connections';
import type { EngineEvent, IEngine } from '../../engine/ports/engine';
import type { IMethodCall } from '../../engine/ports/remote';
import { invoke } from '../../engine/ports/remote';
import type { IToolListing } from '../../engine/tools/listing';
import { listingWithoutPage } from '../../engine/tools/settingTools';
import { agentReplyOf, callerOf } from '../jupyter/agentCalls';
import { JupyterKernels } from '../jupyter/kernels';
import { JupyterStorage } from '../jupyter/storage';
import { KeeperCommands } from './commands';
import { Images } from './images';
import type { IStart, Send, ToKeeper } from './messages';
import { startPainter } from './painter/startPainter';
import { connectServices } from './services';
import { KeeperState } from './state';
import { KeeperWindows } from './windows';

/** The engine as a process of the Jupyter server. Calls come from agents and from pages. */
export class Keeper {
  constructor(
    { id, baseUrl, hasJupytext, history, memory }: IStart,
    private _send: Send
  ) {
    const services = connectServices(baseUrl);
    const kernels = new JupyterKernels(
      services,
      new Connections(event => this._notify(event))
    );
    this._secret = new URL(baseUrl).pathname.replaceAll('/', '');
    this._state = new KeeperState(_send, memory);
    this._windows = new KeeperWindows(id, _send, (tab, call) =>
      this._serve(tab, call)
    );
    const images = new Images(startPainter);
    this._engine = createEngine(
      {
        id,
        kind: 'keeper',
        commands: new KeeperCommands(services, kernels),
        kernels,
        state: this._state,
        storage: new JupyterStorage(services.contents, hasJupytext),
        windows: this._windows,
        draw: figures => images.draw(figures),
        keepAlive: () => () => undefined
      },
      history
    );
    services.contents.fileChanged.connect((_, change) => this._wrote(change));
    this._state.changed.connect(() =>
      _send({ type: 'tools', tools: this._tools })
    );
  }

  async receive(message: ToKeeper): Promise<void> {
    switch (message.type) {
      case 'call': {
        const { id, call, tab } = message;
        const reply = await this._engine.call(call.name, call.args, {
          ...callerOf(call),
          pageUrl: this._url,
          requestId: String(id),
          windowId: tab ?? undefined
        });
        return this._send({ type: 'answer', id, body: agentReplyOf(reply) });
      }
      case 'cancel':
        return this._engine.cancel(String(message.id));
      case 'ping':
        return this._send({ type: 'answer', id: message.id });
      case 'tools':
        await this._state.settled();
        return this._send({
          type: 'answer',
          id: message.id,
          body: this._tools
        });
      case 'controls':
        return this._state.receive(message.controls, message.id);
      case 'tokens':
        return setServerToken(this._secret, message.tokens);
      case 'url':
        this._url = message.url;
        return;
      case 'window': {
        const { tab, connection, documents } = message;
        if (this._windows.update(tab, connection, documents)) {
          const updates = await this._engine.activity();
          this._windows.send(tab, { type: 'activity', updates });
        }
        return;
      }
      case 'fromWindow':
        return this._windows.receive(message.tab, message.body);
      case 'windowGone':
        // The work of its WebMCP calls goes on, and get_context lists it.
        for (const { requestId = '' } of this._windows.remove(message.tab)) {
          void this._engine.cancel(requestId);
        }
    }
  }

  private get _tools(): IToolListing[] {
    return listingWithoutPage(this._state.policy);
  }

  /** Answers what a window asks of the engine. */
  private async _serve(tab: string, call: IMethodCall): Promise<unknown> {
    const [method] = call.path;
    const event = method === 'notify' && (call.args[0] as EngineEvent);
    if (event && event.type === 'renamed') {
      const { oldPath, newPath: path } = event;
      this._windows.announce({ type: 'rename', oldPath, path }, tab);
    }
    return invoke(this._engine, call);
  }

  /** Open documents follow a rename, and file browsers show the change at once. */
  private _wrote({ type, oldValue, newValue }: Contents.IChangedArgs): void {
    const [oldPath = '', path = oldPath] = [oldValue?.path, newValue?.path];
    if (type === 'rename') {
      this._windows.announce({ type, oldPath, path });
      this._notify({ type: 'renamed', oldPath, newPath: path });
    } else {
      this._windows.announce({ type: type === 'delete' ? type : 'new', path });
    }
  }

  private _notify(event: EngineEvent): void {
    this._engine.notify(event).catch(() => undefined);
  }

  private _engine: IEngine;
  private _secret: string;
  private _state: KeeperState;
  private _url?: string;
  private _windows: KeeperWindows;
}
