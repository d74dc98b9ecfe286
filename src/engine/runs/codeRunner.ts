import type { Fields } from '../core/errors';
import { ToolError } from '../core/errors';
import { blocked } from '../guardrails/policy';
import type { Inspection } from '../kernels/inspection/code';
import { inspectionCode, inspectionResult } from '../kernels/inspection/code';
import type { IKernel } from '../kernels/kernels';
import { assertUnlocked } from '../kernels/kernels';
import type { IKernelName } from '../kernels/kernelTarget';
import { kernelTargetOf } from '../kernels/kernelTarget';
import type { INotebook } from '../notebooks/notebook';
import {
  assertVisible,
  assertWritable,
  visibleCells
} from '../notebooks/notebook';
import type { ICall } from '../ports/call';
import type { ICode } from '../ports/kernels';
import type { IRunnerParts } from './cellRunner';
import { LatestCopy } from './latestCopy';
import { Route } from './route';
import { Run } from './run';
import { RunReport } from './runReport';

/** Runs code in no cell: no execution count, and no effect on queued cells. */
export class CodeRunner {
  constructor(private _parts: IRunnerParts) {}

  /** Gives the result of the call. */
  async run(code: string, name: IKernelName, call: ICall): Promise<Fields> {
    const { notebook, existing } = await kernelTargetOf(name, this._parts);
    const connect = (): Promise<IKernel> =>
      notebook && !name.kernelId
        ? this._parts.kernels.ensure(notebook, () => call.assertStillAllowed())
        : existing();
    const { report } = await this._execute({ code }, notebook, call, connect);
    return report.ofCode();
  }

  async inspect(
    request: Inspection,
    name: IKernelName,
    call: ICall
  ): Promise<Fields> {
    const { notebook, existing } = await kernelTargetOf(name, this._parts);
    const { run, report } = await this._execute(
      { code: inspectionCode(request), silent: true },
      notebook && assertNothingHidden(notebook),
      call,
      async () => this._assertPython(await existing()),
      assertNothingHidden
    );
    if (run.failure) {
      return report.ofCode();
    }
    const { payloads } = run.states[0].result ?? {};
    return report.withNews(inspectionResult(payloads));
  }

  private async _execute(
    code: ICode,
    notebook: INotebook | undefined,
    call: ICall,
    connect: () => Promise<IKernel>,
    assertAllowed?: (notebook: INotebook) => unknown
  ): Promise<{ run: Run; report: RunReport }> {
    const latest = notebook && new LatestCopy(this._parts.notebooks, notebook);
    const check = async (kernel: IKernel): Promise<void> => {
      if (latest) {
        const now = assertVisible(await latest.beforeSending());
        assertWritable(now);
        assertUnlocked(now, kernel);
        assertAllowed?.(now);
      }
    };
    const onBegun = (): void => {
      if (!code.silent) {
        notebook?.document.ranIn(run.kernel!.id);
      }
    };
    const route = new Route(call.id, this._parts, notebook?.document);
    const run: Run = new Run(call, route, [{ ...code, check, onBegun }]);
    const report = new RunReport(run, call, this._parts, latest);
    await this._parts.runs.execute(run, call, connect);
    return { run, report };
  }

  private async _assertPython(kernel: IKernel): Promise<IKernel> {
    const specs = await this._parts.kernels.specs.list();
    const { language = 'unknown' } =
      specs.find(({ name }) => name === kernel.spec) ?? {};
    if (language.toLowerCase() !== 'python') {
      throw new ToolError(
        'KERNEL_UNAVAILABLE',
        `Inspection needs a Python kernel, and this one's language is ${language}. Use run_code.`
      );
    }
    return kernel;
  }
}

/** A variable's value can be the very text of a hidden cell. */
function assertNothingHidden(notebook: INotebook): INotebook {
  if (visibleCells(notebook).length < notebook.cells.length) {
    throw blocked(
      `${notebook.path} has hidden cells, so its variables are not open to inspection.`
    );
  }
  return notebook;
}
