import type * as nbformat from '@jupyterlab/nbformat';

import type { Fields, IFailure } from '../core/errors';

export interface IKernelSpec {
  name: string;
  displayName: string;
  language: string;
}

export interface ISession {
  path: string;
  isNotebook: boolean;
  kernelId: string;
  spec: string;
}

export interface IRunningKernel {
  id: string;
  name: string;
  state?: string;
}

export interface IConnectedKernel {
  id: string;
  spec: string;
  /** Names the connection in calls of `IConnections`. */
  connection: string;
  /** Signs the messages that the connection sends. */
  session: string;
  /** It is the connection of a notebook on show, whose cells take their own outputs. */
  showsCells: boolean;
}

/** The kernels that a host or a window can reach. Plain JSON goes in and out. */
export interface IKernels {
  /** The default comes first. */
  specs(refresh: boolean): Promise<IKernelSpec[]>;
  /** With `refresh` false, as they were last known. */
  sessions(refresh: boolean): Promise<ISession[]>;
  running(): Promise<IRunningKernel[]>;
  /** A notebook's kernel. One that has just opened starts `spec` by itself. */
  find(path: string, spec?: string): Promise<IConnectedKernel | undefined>;
  /** Like `find`, but only if it is connected already. */
  known(path: string): Promise<IConnectedKernel | undefined>;
  connect(kernelId: string): Promise<IConnectedKernel | undefined>;
  /** Starts a kernel for a notebook, in place of any that it has. */
  start(path: string, spec: string): Promise<IConnectedKernel>;
  /** Lets a kernel boot while its notebook opens. Never fails. */
  startAhead(path: string, spec: string): Promise<void>;
  /** Shuts down the kernels of the notebooks at or below a path. */
  shutDown(path: string): Promise<void>;
  /** Lets the kernels of closed notebooks follow a rename. */
  move(oldPath: string, newPath: string): Promise<void>;
  readonly connections: IConnections;
}

export interface ICode {
  code: string;
  /** Absent for code in no cell, which leaves the history and queued cells alone. */
  cellId?: string;
  /** Its error is expected, and drops nothing that is queued. */
  mayFail?: boolean;
  silent?: boolean;
  /** Another connection records it, so this one gives up as soon as it may miss something. */
  isRecorded?: boolean;
}

/** Code that another connection has sent. It is known by `messageId`, or else by `session`. */
export interface IOthersCode extends ICode {
  messageId?: string;
  session?: string;
}

export interface IExecuted {
  /** False if the kernel never began it. */
  ran: boolean;
  failure?: IFailure;
  outputs: nbformat.IOutput[];
  executionCount: number | null;
  messageId?: string;
  payloads?: Fields[];
  /** Names the kernel's process, and so changes with every restart. */
  process?: string;
}

export interface IKernelProgress {
  connected: boolean;
  /** What the kernel is working on, for anybody. */
  current?: { cellId?: string; prompt?: string };
  /** Of the run's code that is in the kernel now. */
  outputs?: nbformat.IOutput[];
  messageId?: string;
  /** How many messages have come for that code. */
  heard?: number;
}

export interface IKernelInfo {
  process: string;
  languageInfo: Fields;
}

/** What can be done with a connected kernel. A run lasts from `begin` to `end`. */
export interface IConnections {
  /** Resolves once code sent to the kernel would be run and heard from. */
  begin(connection: string, runId: string): Promise<void>;
  /** Resolves when the kernel has no code to run. Throws if the run must stop. */
  whenFree(runId: string, cellId?: string): Promise<void>;
  /**
   * Sends nothing if the kernel has been given other code since `whenFree`, and
   * gives `busy`; or if the cell on show is no longer that code, and gives nothing.
   */
  execute(runId: string, code: ICode): Promise<IExecuted | 'busy' | undefined>;
  /** Records what other connections send from now on. Resolves once it would hear of it. */
  record(runId: string): Promise<void>;
  /** Follows recorded code to its end. Gives nothing if the kernel has not had it. */
  adopt(runId: string, code: IOthersCode): Promise<IExecuted | undefined>;
  /** Drops the record of a request that its sender has seen through. */
  dismiss(runId: string, messageId: string): Promise<void>;
  /** `brief` leaves out the outputs. */
  progress(runId: string, brief?: boolean): Promise<IKernelProgress>;
  /** Gives the outputs of the run's cells whose displays a later one may have updated. */
  end(runId: string): Promise<Record<string, nbformat.IOutput[]>>;
  /** Resolves with whether the kernel stopped. */
  interrupt(connection: string): Promise<boolean>;
  restart(connection: string): Promise<void>;
  /** Resolves when a kernel that has just started answers. */
  info(connection: string): Promise<IKernelInfo>;
  /** The values of these ipywidgets, and of those inside them, by model id. */
  widgets(
    connection: string,
    modelIds: string[]
  ): Promise<Record<string, Fields>>;
}

/** What a window tells of a cell that the user runs. `cutOff`: it will not hear all of it. */
export interface IUserCellEvent {
  type: 'userCell';
  state: 'sent' | 'cutOff' | 'ended';
  connection: string;
  messageId: string;
  cellId: string;
  code: string;
}

/** What connections tell the engine of runs. */
export type RunEvent =
  | IUserCellEvent
  /** A notebook on show has got a kernel. */
  | { type: 'kernelShown' }
  | { type: 'began'; runId: string; cellId?: string; messageId: string }
  /** The run's own cell waits in `input()`, or with no `prompt`, has been answered. */
  | { type: 'asking'; runId: string; prompt?: string }
  | { type: 'prompted'; runId: string }
  | {
      type: 'displayUpdated';
      runId: string;
      cellId: string;
      outputs: nbformat.IOutput[];
    };
