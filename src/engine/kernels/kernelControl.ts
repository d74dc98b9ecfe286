import type { Fields } from '../core/errors';
import { invalid } from '../core/errors';
import { blocked } from '../guardrails/policy';
import type { Notebooks } from '../notebooks/notebooks';
import type { Saves } from '../notebooks/saves';
import type { ICall } from '../ports/call';
import type { KernelNews } from './kernelNews';
import { swapNote } from './kernelNews';
import type { Kernels } from './kernels';
import { kernelMetadata } from './kernelSpecs';
import type { IKernelName } from './kernelTarget';
import { kernelTargetOf } from './kernelTarget';

export interface IKernelControlParts {
  kernelNews: KernelNews;
  kernels: Kernels;
  notebooks: Notebooks;
  saves: Saves;
}

/** Interrupts, restarts and switches the kernel that a call names. */
export class KernelControl {
  constructor(private _parts: IKernelControlParts) {}

  /** Resolves with whether the kernel stopped. */
  async interrupt(name: IKernelName): Promise<boolean> {
    const { existing } = await kernelTargetOf(name, this._parts);
    const { connections, connection } = await existing();
    return connections.interrupt(connection);
  }

  /** With `specName`, the notebook is switched to that spec. */
  async restart(
    name: IKernelName,
    specName: string | undefined,
    call: ICall
  ): Promise<Fields> {
    const { kernelNews, kernels, notebooks } = this._parts;
    const { notebook, existing } = await kernelTargetOf(name, this._parts);
    if (!notebook) {
      if (specName) {
        throw invalid('Only a notebook can switch kernels. Give notebookPath.');
      }
      const { connections, connection, id, spec } = await existing();
      call.assertStillAllowed();
      await connections.restart(connection);
      kernelNews.note(call, id, (await connections.info(connection)).process);
      return { kernel: spec };
    }
    if (specName && call.policy.reviewEdits) {
      throw blocked(
        "The owner reviews every notebook edit, so only they can switch a notebook's kernel."
      );
    }
    const spec = specName
      ? await kernels.specs.choose({ name: specName })
      : undefined;
    const kernel = await kernels.restart(
      notebook,
      () => call.assertStillAllowed(),
      spec?.name
    );
    const info = await kernel.connections.info(kernel.connection);
    const { document } = notebook;
    kernelNews.note(call, document.path, info.process);
    const result = { kernelId: kernel.id, kernel: kernel.spec };
    if (!spec) {
      return { ...result, note: swapNote(notebook, kernel) };
    }
    const made = await notebooks.change(document, () => ({
      metadata: { ...kernelMetadata(spec), language_info: info.languageInfo }
    }));
    return {
      ...result,
      ...(await this._parts.saves.afterChange(document, made))
    };
  }
}
