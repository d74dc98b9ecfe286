import type { ServiceManager } from '@jupyterlab/services';

import type { Claims } from '../tabs/claims';

/** Where kernels live in their tab, makes calls about them come to this one. */
export function claimKernels(
  { kernels, sessions }: ServiceManager.IManager,
  claims: Claims
): void {
  let releases: (() => void)[] = [];
  const update = (): void => {
    const previous = releases;
    releases = [
      ...[...kernels.running()].map(kernel => kernel.id),
      ...[...sessions.running()].map(session => session.path)
    ].map(key => claims.hold({ kind: 'kernel', key }));
    previous.forEach(release => release());
  };
  kernels.runningChanged.connect(update);
  sessions.runningChanged.connect(update);
}
