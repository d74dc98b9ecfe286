import { kernelTarget, name, optional } from './arguments';
import { defineTool } from './tool';

export const interruptKernel = defineTool({
  name: 'interrupt_kernel',
  title: 'Interrupt a kernel',
  description:
    'Stop the code that a kernel is running. Its variables are kept.',
  effect: 'consequential',
  arguments: kernelTarget,
  endsOthers: true,
  async handler(args, _call, { kernelControl }) {
    const stopped = await kernelControl.interrupt(args);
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
  endsOthers: true,
  handler: (args, call, { kernelControl }) =>
    kernelControl.restart(args, args.kernel, call)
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
  async handler(_args, _call, { kernels }) {
    const kernelspecs = await kernels.specs.list();
    return { kernelspecs, default: kernelspecs.at(0)?.name ?? null };
  }
});
