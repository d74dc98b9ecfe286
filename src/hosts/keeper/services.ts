import type { Contents } from '@jupyterlab/services';
import {
  ContentsManager,
  KernelManager,
  KernelSpecManager,
  ServerConnection,
  SessionManager
} from '@jupyterlab/services';

import { KeyedQueue } from '../../engine/core/async';
import type { IKernelServices } from '../jupyter/kernels';

export interface IServices extends IKernelServices {
  contents: Contents.IManager;
}

const refreshes = new KeyedQueue<object>();

/** Jupyter's own ask through their poll, which does nothing on standby. */
class Kernels extends KernelManager {
  override refreshRunning(): Promise<void> {
    return this.requestRunning();
  }

  /** One at a time, since an older answer would dispose of a newer connection. */
  protected override requestRunning(): Promise<void> {
    return refreshes.run(this, () => super.requestRunning());
  }
}

class Sessions extends SessionManager {
  override refreshRunning(): Promise<void> {
    return this.requestRunning();
  }

  protected override requestRunning(): Promise<void> {
    return refreshes.run(this, () => super.requestRunning());
  }
}

class KernelSpecs extends KernelSpecManager {
  override refreshSpecs(): Promise<void> {
    return this.requestSpecs();
  }
}

/** Jupyter's managers, which here never poll. */
export function connectServices(baseUrl: string): IServices {
  const serverSettings = ServerConnection.makeSettings({
    baseUrl,
    WebSocket,
    init: { redirect: 'error' }
  });
  const options = { serverSettings, standby: (): boolean => true };
  const kernels = new Kernels(options);
  return {
    contents: new ContentsManager({ serverSettings }),
    kernels,
    kernelspecs: new KernelSpecs(options),
    serverSettings,
    sessions: new Sessions({ ...options, kernelManager: kernels })
  };
}
