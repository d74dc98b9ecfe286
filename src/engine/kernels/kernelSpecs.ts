import type { KernelSpec } from '@jupyterlab/services';

import type { ErrorCode } from '../core/errors';
import { ToolError } from '../core/errors';
import { excerpt } from '../core/text';
import type { INotebookView } from '../notebooks/notebook';

export interface IKernelWish {
  name?: string;
  language?: string;
}

/** Chooses among the installed kernels, never by asking the user. */
export class KernelSpecs {
  constructor(private _manager: KernelSpec.IManager) {}

  /** The spec with that name, else one for that language, else the default. */
  async choose(
    wish: IKernelWish,
    code: ErrorCode = 'NOT_FOUND'
  ): Promise<KernelSpec.ISpecModel> {
    await this._manager.ready;
    if (!this._match(wish)) {
      await this._manager.refreshSpecs();
    }
    const spec = this._match(wish);
    if (!spec) {
      const wanted = excerpt(wish.name || wish.language || 'default');
      const known = this._all.map(each => `${each.name} (${each.language})`);
      throw new ToolError(
        code,
        `No kernel "${wanted}" is installed. Installed: ${known.join(', ') || 'none'}. restart_kernel and create_notebook take one as kernel.`
      );
    }
    return spec;
  }

  /** The spec that a notebook asks for in its metadata. */
  chooseFor(notebook: INotebookView): Promise<KernelSpec.ISpecModel> {
    const spec = notebook.metadata('kernelspec') as IKernelWish | undefined;
    const info = notebook.metadata('language_info') as IKernelWish | undefined;
    return this.choose(
      { name: spec?.name, language: info?.name || spec?.language },
      'KERNEL_UNAVAILABLE'
    );
  }

  private get _all(): KernelSpec.ISpecModel[] {
    const { kernelspecs = {}, default: name } = this._manager.specs ?? {};
    return Object.values(kernelspecs)
      .filter(spec => spec !== undefined)
      .sort((a, b) => Number(b.name === name) - Number(a.name === name));
  }

  private _match(wish: IKernelWish): KernelSpec.ISpecModel | undefined {
    const language = String(wish.language ?? '').toLowerCase();
    return !wish.name && !language
      ? this._all.at(0)
      : (this._all.find(spec => spec.name === wish.name) ??
          this._all.find(spec => spec.language.toLowerCase() === language));
  }
}

export function kernelMetadata(spec: KernelSpec.ISpecModel): {
  kernelspec: { name: string; display_name: string; language: string };
  language_info: { name: string };
} {
  const { name, display_name, language } = spec;
  return {
    kernelspec: { name, display_name, language },
    language_info: { name: language }
  };
}
