import { PathExt } from '@jupyterlab/coreutils';
import type { Session } from '@jupyterlab/services';

import { isWithin, movedPath } from '../../engine/core/paths';
import type { OwnConnections } from './ownConnections';
import { HEADLESS } from './ownConnections';
import { refreshNow } from './refresh';

/** Lets the kernels of closed notebooks follow a rename, as those of open ones do. */
export async function moveSessions(
  sessions: Session.IManager,
  connections: OwnConnections,
  oldPath: string,
  newPath: string
): Promise<void> {
  await refreshNow(sessions);
  for (const model of [...sessions.running()]) {
    if (isWithin(model.path, oldPath)) {
      const path = movedPath(model.path, oldPath, newPath);
      connections.close(model.path);
      const session = sessions.connectTo({ model, ...HEADLESS });
      try {
        await session.setPath(path);
        await session.setName(PathExt.basename(path));
      } finally {
        session.dispose();
      }
    }
  }
  await refreshNow(sessions);
}
