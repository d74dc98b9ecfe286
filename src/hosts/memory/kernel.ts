import type { Kernel } from '@jupyterlab/services';
import {
  KernelConnection,
  KernelMessage,
  ServerConnection
} from '@jupyterlab/services';
import { UUID } from '@lumino/coreutils';

import { delay, unlessAborted } from '../../engine/core/async';
import type { Fields } from '../../engine/core/errors';
import { PythonError, runPython } from './python';

type Message = KernelMessage.IMessage;

interface ISocket {
  isCut(): boolean;
  onopen?: () => void;
  onmessage?: (event: { data: Message }) => void;
}

export interface IKernelWorld {
  /** Resolves once a test has opened this gate. */
  gate(name: string): Promise<void>;
  /** Called as a kernel begins a piece of code. */
  onExecute(code: string, kernel: MemoryKernel, messageId: string): void;
}

/** The server finds out a little later that a kernel has exited. */
const EXIT_MS = 50;

/** JupyterLab leaves the failure of its handshake unhandled, which only a browser forgives. */
class Connection extends KernelConnection {
  override requestKernelInfo(): Promise<
    KernelMessage.IInfoReplyMsg | undefined
  > {
    return super
      .requestKernelInfo()
      .catch(() => delay(1).then(() => undefined));
  }
}

function channelOf(type: string): string {
  if (type === 'input_request') {
    return 'stdin';
  }
  return type.endsWith('_reply') ? 'shell' : 'iopub';
}

/** A kernel that speaks Jupyter's messages to JupyterLab's own `KernelConnection`. */
export class MemoryKernel {
  constructor(
    readonly name: string,
    private _world: IKernelWorld
  ) {}

  readonly id = UUID.uuid4();
  isAlive = true;

  /** Changes with each restart. */
  get process(): string {
    return this._session;
  }

  get model(): Kernel.IModel {
    const state = this._interrupt ? 'busy' : 'idle';
    return { id: this.id, name: this.name, execution_state: state };
  }

  /** While `isCut` gives true, the kernel's messages are lost on the way. */
  connect(isCut = (): boolean => false): Kernel.IKernelConnection {
    const open = (socket: ISocket): void => void this._sockets.add(socket);
    const close = (socket: ISocket): void => void this._sockets.delete(socket);
    const take = (message: Message, socket: ISocket): void =>
      this._take(message, socket);
    class Socket implements ISocket {
      onopen?: () => void;
      isCut = isCut;
      protocol = '';
      constructor() {
        open(this);
        queueMicrotask(() => this.onopen?.());
      }
      send = (message: Message): void => take(message, this);
      close = (): void => close(this);
    }
    const same = (message: unknown): unknown => message;
    const settings = {
      baseUrl: 'http://localhost/',
      WebSocket: Socket,
      serializer: { serialize: same, deserialize: same }
    };
    const api = {
      interrupt: async (): Promise<void> => this.interrupt(),
      restart: async (): Promise<void> => this.restart(),
      getModel: async (): Promise<Kernel.IModel | undefined> =>
        this.isAlive ? this.model : undefined
    };
    return new Connection({
      model: this.model,
      handleComms: false,
      kernelAPIClient: api as unknown as Kernel.IKernelAPIClient,
      serverSettings: ServerConnection.makeSettings(
        settings as unknown as ServerConnection.ISettings
      )
    });
  }

  interrupt(): void {
    this._interrupt?.abort(new PythonError('KeyboardInterrupt'));
  }

  restart(): void {
    this._send('iopub', 'shutdown_reply', { restart: true });
    this._replaceProcess();
  }

  /** As when its process is killed, and the server starts another. */
  crash(): void {
    this._send('iopub', 'status', { execution_state: 'restarting' });
    this._replaceProcess();
  }

  shutDown(): void {
    this._send('iopub', 'shutdown_reply', { restart: false });
    this._replaceProcess();
    this.isAlive = false;
  }

  private _replaceProcess(): void {
    this._session = UUID.uuid4();
    this._variables = new Map();
    this._count = 0;
    this._queue = [];
    this.interrupt();
    this._interrupt = undefined;
    this._isWorking = false;
  }

  private _take(message: Message, socket: ISocket): void {
    if (this.isAlive) {
      this._queue.push({ message, socket });
      if (!this._isWorking) {
        void this._work();
      }
    }
  }

  private async _work(): Promise<void> {
    const session = this._session;
    this._isWorking = true;
    await Promise.resolve();
    for (let next; session === this._session && (next = this._queue.shift());) {
      const { message, socket, isDropped } = next;
      const emit = (type: string, content: Fields): void => {
        if (session === this._session) {
          this._send(channelOf(type), type, content, message, socket);
        }
      };
      emit('status', { execution_state: 'busy' });
      if (message.header.msg_type === 'kernel_info_request') {
        emit('kernel_info_reply', {
          status: 'ok',
          language_info: { name: 'python' }
        });
      } else if (isDropped) {
        emit('execute_reply', { status: 'aborted' });
      } else {
        const request = message as KernelMessage.IExecuteRequestMsg;
        emit('execute_reply', await this._execute(request, emit));
      }
      emit('status', { execution_state: 'idle' });
      if (this._exits) {
        this._exits = false;
        setTimeout(() => session === this._session && this.crash(), EXIT_MS);
        return;
      }
    }
    this._isWorking &&= session !== this._session;
  }

  private async _execute(
    {
      header,
      content: { code, store_history, stop_on_error }
    }: KernelMessage.IExecuteRequestMsg,
    emit: (type: string, content: Fields) => void
  ): Promise<Fields> {
    const execution_count = store_history ? ++this._count : this._count + 1;
    const interrupt = (this._interrupt = new AbortController());
    emit('execute_input', { code, execution_count });
    this._world.onExecute(code, this, header.msg_id);
    try {
      const world = {
        emit,
        variables: this._variables,
        waitFor: (gate: string) =>
          unlessAborted(this._world.gate(gate), interrupt.signal),
        exit: () => void (this._exits = true)
      };
      await runPython(code, world, execution_count);
      return { status: 'ok', execution_count };
    } catch (error) {
      const { name: ename, message: evalue } = error as PythonError;
      const content = { ename, evalue, traceback: [`${ename}: ${evalue}`] };
      emit('error', content);
      if (stop_on_error && this._interrupt === interrupt) {
        this._queue.forEach(waiting => (waiting.isDropped = true));
      }
      return { status: 'error', execution_count, ...content };
    } finally {
      if (this._interrupt === interrupt) {
        this._interrupt = undefined;
      }
    }
  }

  /** Only the sender gets a reply; every connection gets the rest. */
  private _send(
    channel: string,
    msgType: string,
    content: Fields,
    parent?: Message,
    sender?: ISocket
  ): void {
    const options = {
      channel,
      msgType,
      content,
      session: this._session,
      parentHeader: parent?.header
    };
    const json = JSON.stringify(KernelMessage.createMessage(options as never));
    for (const socket of this._sockets) {
      if (!socket.isCut() && (channel === 'iopub' || socket === sender)) {
        socket.onmessage?.({ data: JSON.parse(json) as Message });
      }
    }
  }

  private _count = 0;
  private _exits = false;
  private _interrupt?: AbortController;
  private _isWorking = false;
  private _queue: { message: Message; socket: ISocket; isDropped?: boolean }[] =
    [];
  private _session = UUID.uuid4();
  private _sockets = new Set<ISocket>();
  private _variables = new Map<string, number | string>();
}
