import type { IDisposable } from '@lumino/disposable';
import { DisposableDelegate } from '@lumino/disposable';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { IPolicy } from '../../../engine/guardrails/policy';
import type { IWebMCPRegistry } from '../../../tokens';
import { TOOLS } from '../../../engine/tools';
import type { IToolListing } from '../../../engine/tools/listing';
import { listingOf } from '../../../engine/tools/listing';
import { firstOfEachName } from '../../../engine/tools/settingTools';
import type { Fields } from '../../../engine/core/errors';
import { ToolError } from '../../../engine/core/errors';
import type { EngineEvent } from '../../../engine/ports/engine';
import type { IWindowTools, WindowCall } from '../../../engine/ports/window';
import type { CallDialogs } from '../dialogs/dialogs';
import { extensionTool } from './extensionTool';
import type { IPageTool } from './pageTool';

/** The tools of this page: built in, made by the settings, and added by extensions. */
export class ToolRegistry implements IWebMCPRegistry, IWindowTools {
  constructor(
    private _dialogs: CallDialogs,
    private _notify: (event: EngineEvent) => void
  ) {}

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  async names(): Promise<string[]> {
    return this._offered.map(({ name }) => name);
  }

  async prepare(name: string, input: unknown): Promise<WindowCall | undefined> {
    return this._named(name)?.prepare?.(input);
  }

  async run(
    name: string,
    args: Fields,
    { id, agent }: { id: string; agent: string }
  ): Promise<Fields> {
    const run = this._named(name)?.run;
    if (!run) {
      throw new ToolError(
        'NOT_FOUND',
        `The tool ${name} has just been removed.`
      );
    }
    const reportProgress = (message: string): void =>
      this._notify({ type: 'progress', callId: id, message });
    return this._dialogs.during(id, () => run(args, { agent, reportProgress }));
  }

  /** Empty until the settings have loaded, as they may turn tools off. */
  listed(): IToolListing[] {
    const policy = this._policy;
    this._listed ??= policy
      ? this._offered
          .filter(({ name }) => !policy.disablesTool(name))
          .map(listingOf)
      : [];
    return this._listed;
  }

  configure(policy: IPolicy, fromSettings: IPageTool[]): void {
    this._policy = policy;
    this._fromSettings = fromSettings;
    this._change();
  }

  addTool(definition: IWebMCPRegistry.ITool): IDisposable {
    if (
      [...this._offered, ...TOOLS].some(({ name }) => name === definition.name)
    ) {
      throw new Error(`There is already a tool "${definition.name}".`);
    }
    const tool = extensionTool(definition);
    this._added.add(tool);
    this._change();
    return new DisposableDelegate(() => {
      this._added.delete(tool);
      this._change();
    });
  }

  private _named(name: string): IPageTool | undefined {
    return this._offered.find(tool => tool.name === name);
  }

  private get _offered(): IPageTool[] {
    return firstOfEachName<IPageTool>([
      ...TOOLS.filter(tool => !tool.optional),
      ...this._added,
      ...this._fromSettings
    ]);
  }

  private _change(): void {
    this._listed = undefined;
    this._changed.emit();
  }

  private _added = new Set<IPageTool>();
  private _changed = new Signal<this, void>(this);
  private _fromSettings: IPageTool[] = [];
  private _listed?: IToolListing[];
  private _policy?: IPolicy;
}
