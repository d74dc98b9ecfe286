import type { IKernels } from './ports/kernels';
import type { IState } from './ports/state';
import type { IStorage } from './ports/storage';
import type { ICommands, IFigure, IImages } from './ports/window';
import type { IWindows } from './ports/windows';

/** All that the engine needs from the place where it runs. */
export interface IHost {
  /** Begins the id of every call, so that no two engines give the same id. */
  readonly id: string;
  readonly kind: 'keeper' | 'page';
  /** The Jupyter commands that it can run with no page. */
  readonly commands?: ICommands;
  readonly storage: IStorage;
  /** For notebooks that no window shows. */
  readonly kernels: IKernels;
  readonly windows: IWindows;
  readonly state: IState;
  /** Asks the host not to end until the returned function is called. */
  keepAlive(): () => void;
  /** Makes images of stored figures, where no window can. */
  draw?(figures: IFigure[]): Promise<IImages>;
}
