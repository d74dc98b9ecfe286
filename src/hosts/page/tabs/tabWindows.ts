import type { ActivityUpdate } from '../../../engine/activity/activityState';
import type { IOpenDocument } from '../../../engine/ports/documents';
import { remote } from '../../../engine/ports/remote';
import type { IWindow } from '../../../engine/ports/window';
import type { IRoom, IWindows } from '../../../engine/ports/windows';
import type { SharedRooms } from '../documents/sharedRooms';
import type { TabChannel } from './channel';
import { WINDOW_TOPIC } from './channel';
import type { Claims } from './claims';
import { documentsIn } from './claims';

export interface ITabParts {
  channel: TabChannel;
  claims: Claims;
  rooms: SharedRooms;
  window: IWindow;
}

/** The windows of an engine that runs in a page: that page, and the browser's other tabs. */
export class TabWindows implements IWindows {
  constructor(
    private _parts: ITabParts,
    readonly publish: (updates: ActivityUpdate[]) => void
  ) {}

  get(id: string): IWindow {
    const { channel, window } = this._parts;
    return id === window.id
      ? window
      : remote<IWindow>(call => channel.request(id, WINDOW_TOPIC, call), {
          id
        });
  }

  async documents(): Promise<IOpenDocument[]> {
    return documentsIn(await this._parts.claims.all());
  }

  async kernels(): Promise<{ windowId: string; key: string }[]> {
    return (await this._parts.claims.all()).flatMap(claim =>
      claim.kind === 'kernel' ? { windowId: claim.tab, key: claim.key } : []
    );
  }

  hasRoom(path: string, kind: 'notebook' | 'text'): boolean {
    return this._parts.rooms.has(path, kind);
  }

  async joinRoom(path: string, kind: 'notebook' | 'text'): Promise<IRoom> {
    const { rooms, window } = this._parts;
    return { ...(await rooms.join(path, kind)), documents: window.documents };
  }
}
