import type { Kernel, Session } from '@jupyterlab/services';

/**
 * Brings a manager's list of what is running up to date. Its own
 * `refreshRunning` does nothing in a hidden tab, where agents mostly work.
 */
export async function refreshNow(
  manager: Kernel.IManager | Session.IManager
): Promise<void> {
  await manager.ready;
  const { requestRunning } = manager as {
    requestRunning?: () => Promise<void>;
  };
  await (requestRunning?.call(manager) ?? manager.refreshRunning());
}
