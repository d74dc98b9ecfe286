import { invalid } from '../core/errors';
import { blocked } from '../guardrails/policy';
import { kernelMetadata } from '../kernels/kernelSpecs';
import { kernelTarget, name, optional } from './arguments';
import { kernelTargetOf } from '../kernels/kernelTarget';
import { defineTool } from './tool';

export const interruptKernel = defineTool({
  name: 'interrupt_kernel',
  title: 'Interrupt a kernel',
  description:
    'Stop the code that a kernel is running. Its variables are kept.',
  effect: 'consequential',
  arguments: kernelTarget,
  async handler(args, _call, page) {
    const kernel = await (await kernelTargetOf(args, page)).existing();
    const stopped = await kernel.interrupt();
    return {
      stopped,
      warning: stopped
        ? undefined
        : 'The kernel is still busy: it, or the code, ignores interrupts. restart_kernel stops it, and loses its variables.'
    };
  }
});

export const restartKernel = defineTool({
  name: 'restart_kernel',
  title: 'Restart a kernel',
  description:
    'Restart a kernel, losing its variables, or start one for a notebook that has none. Returns when it is ready.',
  effect: 'consequential',
  runs: 'cells',
  runsOnce: true,
  arguments: {
    ...kernelTarget,
    kernel: optional(name, 'Switch the notebook to this kernel spec.')
  },
  async handler(args, { policy }, page) {
    const { notebook, existing } = await kernelTargetOf(args, page);
    if (!notebook) {
      if (args.kernel) {
        throw invalid('Only a notebook can switch kernels. Give notebookPath.');
      }
      const kernel = await existing();
      await kernel.restart();
      await kernel.answer();
      return { kernel: kernel.connection.name };
    }
    if (args.kernel && policy.reviewEdits) {
      throw blocked(
        "The owner reviews every notebook edit, so only they can switch a notebook's kernel."
      );
    }
    const spec = args.kernel
      ? await page.kernels.specs.choose({ name: args.kernel })
      : undefined;
    const { connection } = await page.kernels.restart(notebook, spec?.name);
    const result = { kernelId: connection.id, kernel: connection.name };
    if (!spec) {
      return result;
    }
    const { language_info } = await connection.info;
    const { saved } = await page.notebooks.change(notebook.path, live => {
      live.setMetadata('kernelspec', kernelMetadata(spec).kernelspec);
      live.setMetadata('language_info', language_info);
    });
    return { ...result, saved };
  }
});

export const listKernelspecs = defineTool({
  name: 'list_kernelspecs',
  title: 'List kernel specs',
  description: 'List the kernels that can be started, with their languages.',
  effect: 'read',
  trusted: true,
  optional: true,
  standsFor: ['list-kernelspecs'],
  arguments: {},
  async handler(_args, _call, { ai }) {
    const specs = await ai.listKernelSpecs();
    return {
      kernelspecs: specs.kernelspecs.map(
        ({ name, display_name, language }) => ({
          name,
          displayName: display_name,
          language
        })
      ),
      default: specs.default
    };
  }
});
