import type { Kernel, KernelMessage } from '@jupyterlab/services';

const REFERENCE = 'IPY_MODEL_';

type State = Record<string, unknown>;

interface ICommContent {
  comm_id?: string;
  target_name?: string;
  data?: {
    method?: string;
    state?: State;
    states?: Record<string, { state: State }>;
  };
}

/**
 * The current values of a kernel's ipywidgets, read off their comm messages in
 * both directions, so that no widget manager is needed.
 */
export class WidgetStates {
  constructor(connection: Kernel.IKernelConnection) {
    connection.anyMessage.connect((_, { msg }) => this._observe(msg));
  }

  /** These widgets, and all that they refer to. */
  withChildren(modelIds: string[]): Record<string, State> {
    const found = new Map<string, State>();
    const waiting = [...modelIds];
    for (const id of waiting) {
      const state = this._states.get(id);
      if (state && !found.has(id)) {
        found.set(id, state);
        for (const value of Object.values(state).flat()) {
          if (typeof value === 'string' && value.startsWith(REFERENCE)) {
            waiting.push(value.slice(REFERENCE.length));
          }
        }
      }
    }
    return Object.fromEntries(found);
  }

  private _observe(msg: KernelMessage.IMessage): void {
    const type = msg.header.msg_type;
    const { comm_id: id = '', target_name, data } = msg.content as ICommContent;
    if (type === 'comm_open' && target_name === 'jupyter.widget') {
      this._states.set(id, { ...data?.state });
    } else if (type === 'comm_close') {
      this._states.delete(id);
    } else if (type === 'comm_msg' && data?.method === 'update') {
      const known = this._states.get(id);
      // A change alone does not say whether its widget is a password.
      if (known || data.state?._model_name) {
        this._states.set(id, { ...known, ...data.state });
      }
    } else if (type === 'comm_msg' && data?.method === 'update_states') {
      // How a reloaded page gets all its widgets back.
      for (const [modelId, { state }] of Object.entries(data.states ?? {})) {
        this._states.set(modelId, { ...state });
      }
    }
  }

  private _states = new Map<string, State>();
}
