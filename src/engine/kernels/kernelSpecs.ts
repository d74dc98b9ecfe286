import type { ErrorCode, Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { excerpt } from '../core/text';
import type { INotebookView } from '../notebooks/notebook';
import type { IKernels, IKernelSpec } from '../ports/kernels';

export interface IKernelWish {
  name?: string;
  language?: string;
}

/** Chooses among the installed kernels, never by asking the user. */
export class KernelSpecs {
  constructor(private _kernels: IKernels) {}

  /** The default comes first. */
  list(): Promise<IKernelSpec[]> {
    return this._kernels.specs(false);
  }

  /** The spec with that name, else one for that language, else the default. */
  async choose(
    wish: IKernelWish,
    code: ErrorCode = 'NOT_FOUND',
    advice = 'restart_kernel and create_notebook take one as kernel.'
  ): Promise<IKernelSpec> {
    let all = await this.list();
    if (!match(all, wish)) {
      all = await this._kernels.specs(true);
    }
    const spec = match(all, wish);
    if (!spec) {
      const wanted = excerpt(wish.name || wish.language || 'default');
      const known = all.map(each => `${each.name} (${each.language})`);
      throw new ToolError(
        code,
        `No kernel "${wanted}" is installed. Installed: ${known.join(', ') || 'none'}. ${advice}`
      );
    }
    return spec;
  }

  /** The spec that a notebook asks for in its metadata. */
  chooseFor(notebook: INotebookView): Promise<IKernelSpec> {
    const locked = lockedSpecOf(notebook);
    if (locked) {
      return this.choose(
        { name: locked },
        'KERNEL_UNAVAILABLE',
        `${notebook.path} is locked to that one (kernel_lock), so nothing ran. Ask the user to install it.`
      );
    }
    const spec = notebook.metadata('kernelspec') as IKernelWish | undefined;
    const info = notebook.metadata('language_info') as IKernelWish | undefined;
    return this.choose(
      { name: spec?.name, language: info?.name || spec?.language },
      'KERNEL_UNAVAILABLE'
    );
  }
}

function match(all: IKernelSpec[], wish: IKernelWish): IKernelSpec | undefined {
  const language = String(wish.language ?? '').toLowerCase();
  return !wish.name && !language
    ? all.at(0)
    : (all.find(spec => spec.name === wish.name) ??
        all.find(spec => spec.language.toLowerCase() === language));
}

export function namedSpecOf(notebook: INotebookView): string | undefined {
  const spec = notebook.metadata('kernelspec') as IKernelWish | undefined;
  return typeof spec?.name === 'string' ? spec.name || undefined : undefined;
}

/** The only spec that a notebook may run in, as JupyterLab 4.7 reads `kernel_lock`. */
export function lockedSpecOf(notebook: INotebookView): string | undefined {
  return notebook.metadata('kernel_lock') === true
    ? namedSpecOf(notebook)
    : undefined;
}

export function kernelMetadata(spec: IKernelSpec): Fields {
  const { name, displayName, language } = spec;
  return {
    kernelspec: { name, display_name: displayName, language },
    language_info: { name: language }
  };
}
