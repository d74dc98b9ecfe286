import { ignore, invalid, ToolError } from '../core/errors';
import type { INotebook } from '../notebooks/notebook';
import { assertWritable } from '../notebooks/notebook';
import { assertVisible } from '../notebooks/notebooks';
import type { WatchedKernel } from './watchedKernel';
import type { IPage } from '../tools/services';

export interface IKernelTarget {
  /** Absent for a kernel that belongs to no notebook. */
  notebook?: INotebook;
  /** The kernel, started if the notebook has none. */
  ensure: () => Promise<WatchedKernel>;
  /** The kernel; throws if the notebook has none. */
  existing: () => Promise<WatchedKernel>;
}

/** The kernel that a call names. Its notebook's access level holds either way. */
export async function kernelTargetOf(
  { notebookPath, kernelId }: { notebookPath?: string; kernelId?: string },
  { kernels, notebooks }: IPage
): Promise<IKernelTarget> {
  if ((notebookPath === undefined) === (kernelId === undefined)) {
    throw invalid('Give either notebookPath or kernelId.');
  }
  if (kernelId !== undefined) {
    const path = await kernels.notebookOf(kernelId);
    const owner =
      path && (await notebooks.readAsOwner(path).catch(ignore('NOT_FOUND')));
    if (!owner) {
      const kernel = await kernels.byId(kernelId);
      const connect = (): Promise<WatchedKernel> => Promise.resolve(kernel);
      return { ensure: connect, existing: connect };
    }
    notebookPath = assertVisible(owner).path;
  }
  const notebook = await notebooks.readInTurn(notebookPath!);
  assertWritable(notebook);
  const existing = async (): Promise<WatchedKernel> => {
    const kernel = await kernels.find(notebook);
    if (!kernel) {
      throw new ToolError(
        'KERNEL_UNAVAILABLE',
        `${notebook.path} has no running kernel. run_cell or restart_kernel starts one.`
      );
    }
    return kernel;
  };
  return {
    notebook,
    existing,
    ensure: kernelId ? existing : () => kernels.ensure(notebook)
  };
}
