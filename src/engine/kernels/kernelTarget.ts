import { ignore, invalid, ToolError } from '../core/errors';
import type { INotebook } from '../notebooks/notebook';
import { assertVisible, assertWritable } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { IKernel, Kernels } from './kernels';

export interface IKernelName {
  notebookPath?: string;
  kernelId?: string;
}

export interface IKernelTarget {
  /** Absent for a kernel that belongs to no notebook. */
  notebook?: INotebook;
  /** The kernel; throws if the notebook has none. */
  existing: () => Promise<IKernel>;
}

/** The kernel that a call names. Its notebook's access level holds either way. */
export async function kernelTargetOf(
  { notebookPath, kernelId }: IKernelName,
  { kernels, notebooks }: { kernels: Kernels; notebooks: Notebooks }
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
      return { existing: () => Promise.resolve(kernel) };
    }
    notebookPath = assertVisible(owner).path;
  }
  const notebook = await notebooks.readInTurn(notebookPath!);
  assertWritable(notebook);
  const existing = async (): Promise<IKernel> => {
    const kernel = await kernels.find(notebook);
    if (!kernel) {
      throw new ToolError(
        'KERNEL_UNAVAILABLE',
        `${notebook.path} has no running kernel. run_cell or restart_kernel starts one.`
      );
    }
    return kernel;
  };
  return { notebook, existing };
}
